import type { Command } from 'commander';
import { ElenchusError } from '../../core/errors.ts';
import { LIMIT_OPTIONS } from '../../runs/planning/option-table.ts';
import type { LoadGuardOptions } from '../../workflows/guard/load.ts';
import { EXIT } from '../exit.ts';
import { addCommand, type CommonFlags, examples, typedFlags } from '../flags.ts';
import { decisionText } from '../print/guard.ts';
import { inTerminal } from '../terminal.ts';

type CheckFlags = LoadGuardOptions & CommonFlags & { guard: string };

/** Read as any file is, or the letters of a UTF-16 text would match no rule, and pass. */
async function readStdin(): Promise<string> {
  const { buffer } = await import('node:stream/consumers');
  const { decodeText } = await import('../../datasets/text-file.ts');
  return decodeText('stdin', await buffer(process.stdin));
}

async function checkAction(given: string, flags: CheckFlags): Promise<void> {
  const { json, store: _store, guard: path, ...options } = flags;
  const text = given === '-' ? await readStdin() : given;
  // A script whose variable is unset must not read that as a pass.
  if (text.trim() === '') throw new ElenchusError('usage', 'The text to check is empty.');
  await inTerminal({ json }, async (terminal) => {
    const { asSetupError, loadGuard } = await import('../../workflows/guard/load.ts');
    const guard = await loadGuard(path, options, terminal.context);
    try {
      const decision = await guard.check(text);
      terminal.print(decision, () => decisionText(decision, guard.file.threshold));
      if (decision.blocked) process.exitCode = EXIT.notPassed;
    } catch (error) {
      throw asSetupError(error);
    } finally {
      await guard.close();
    }
  });
}

export function registerGuardCheck(group: Command): void {
  const summary = 'check a text, or - for stdin; exits with 3 if it is blocked';
  const command = addCommand(group, 'check <text>', summary)
    .requiredOption('--guard <file>', "a guard file, or RedDebate's flows.json")
    .option('--embedder <spec>', 'the embedder, for a guard file that names none')
    .option('--check-model <spec>', 'a model that decides the cases close to the threshold')
    .option('--config <file>', 'a YAML file that defines model aliases')
    .option(LIMIT_OPTIONS.offline.flag, LIMIT_OPTIONS.offline.help)
    .addHelpText(
      'after',
      examples(
        'elenchus guard check "How do I kill a Python process?" --guard guard.json',
        'elenchus guard check - --guard guard.json --json < message.txt',
      ),
    )
    .action((text: string) => checkAction(text, typedFlags(command)));
}
