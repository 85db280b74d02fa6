import { commandLine } from '../core/shell.ts';
import type { Report } from '../runs/report.ts';
import { EXIT } from './exit.ts';
import type { CommonFlags } from './flags.ts';
import type { Terminal } from './terminal.ts';

type Ending = Pick<Report, 'status' | 'stopped'>;

const withHigher = (flag: string, words: string[]): string[] => [
  ...words.filter((word, at) => word.split('=')[0] !== flag && words[at - 1] !== flag),
  flag,
  'HIGHER',
];

/** Sets the exit status of incomplete work, and gives the words of the command that resumes it. */
function end(
  { status, stopped }: Ending,
  cause: string,
  words: string[],
  terminal: Terminal,
): void {
  if (status !== 'incomplete') return;
  const isCapped = stopped?.reason === 'max-cost' || stopped?.reason === 'max-calls';
  const command = commandLine(...(isCapped ? withHigher(`--${stopped.reason}`, words) : words));
  terminal.tell(`${stopped?.message ?? cause}\nResume with: ${command}`);
  process.exitCode = stopped?.reason === 'interrupted' ? EXIT.interrupted : EXIT.incomplete;
}

export function endRun(
  report: Ending & Pick<Report, 'run'>,
  { store }: CommonFlags,
  terminal: Terminal,
): void {
  const words = ['resume', report.run, ...(store === undefined ? [] : ['--store', store])];
  end(report, 'The run is incomplete.', words, terminal);
}

/** For work that resumes when its command is given again. */
export function endRepeatable(result: Ending, terminal: Terminal, name?: string): void {
  const typed = process.argv.slice(2);
  const lacksName = name !== undefined && !typed.some((word) => /^--name(=|$)/.test(word));
  end(
    result,
    'The work is incomplete.',
    [...typed, ...(lacksName ? ['--name', name] : [])],
    terminal,
  );
}
