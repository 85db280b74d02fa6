import { existsSync, statSync } from 'node:fs';
import { withoutControls } from '../core/text.ts';
import type { RunContext } from '../runs/context.ts';
import { keepWhatIsRead } from '../runs/planning/read-once.ts';
import { EXIT, INTERRUPTED } from './exit.ts';
import type { CommonFlags } from './flags.ts';

/** What a command's action works with. */
export interface Terminal {
  /** Progress, Ctrl-C, `.env` and people's turns, ready to hand to the library. */
  context: Required<RunContext>;
  /** Prints the result: `value` under `--json`, otherwise the text. */
  print(value: unknown, asText: () => string): void;
  /** Says something on stderr. */
  tell(message: string): void;
}

/** Variables that are already set win over the file's. */
async function loadDotEnv(): Promise<void> {
  if (!existsSync('.env') || statSync('.env').isDirectory()) return;
  const [{ parse }, { readTextFile }] = await Promise.all([
    import('dotenv'),
    import('../datasets/text-file.ts'),
  ]);
  for (const [name, value] of Object.entries(parse(await readTextFile('.env')))) {
    process.env[name] ??= value;
  }
}

/** Runs a command's work. The first Ctrl-C asks it to stop; a second ends the process. */
export async function inTerminal(
  { json }: CommonFlags,
  work: (terminal: Terminal) => Promise<void>,
): Promise<void> {
  keepWhatIsRead();
  await loadDotEnv();
  const [{ Progress }, { Humans }] = await Promise.all([
    import('./progress.ts'),
    import('./humans.ts'),
  ]);
  const progress = await Progress.open(process.stderr);
  const humans = new Humans(progress);
  const controller = new AbortController();
  const interrupt = (): void => {
    if (controller.signal.aborted) process.exit(EXIT.interrupted);
    controller.abort(INTERRUPTED);
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);

  try {
    await work({
      context: {
        env: process.env,
        signal: controller.signal,
        onEvent: (event) => progress.show(event),
        askHuman: (...question) => humans.ask(...question),
      },
      print(value, asText) {
        progress.clear();
        const text = json ? JSON.stringify(value, null, 2) : withoutControls(asText());
        process.stdout.write(`${text}\n`);
      },
      tell: (message) => progress.say(message),
    });
  } catch (error) {
    throw controller.signal.aborted ? INTERRUPTED : error;
  } finally {
    progress.clear();
    humans.close();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}
