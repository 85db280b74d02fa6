import type { Stop } from '../runs/execution/stop.ts';
import { EXIT } from './exit.ts';
import { shellWord } from './run-ending.ts';
import type { Terminal } from './terminal.ts';

interface Ending {
  name: string;
  status: 'complete' | 'incomplete';
  stopped?: Stop;
}

/** Sets the exit status from how a workflow of several stages ended, and says how to resume it. */
export function endStaged(
  command: string,
  { name, status, stopped }: Ending,
  terminal: Terminal,
): void {
  if (status === 'complete') return;
  const isCapped = stopped?.reason === 'max-cost' || stopped?.reason === 'max-calls';
  const changes = `--name ${shellWord(name)}${isCapped ? ` --${stopped.reason} HIGHER` : ''}`;
  terminal.tell(
    `${stopped?.message ?? 'Some calls on held-out items failed.'}\n` +
      `Resume with the same elenchus ${command} command and: ${changes}`,
  );
  process.exitCode = stopped?.reason === 'interrupted' ? EXIT.interrupted : EXIT.incomplete;
}
