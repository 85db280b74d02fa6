import type { Command } from 'commander';
import { ElenchusError } from '../../core/errors.ts';
import { jsonFile } from '../../core/json.ts';
import type { LedgerOptions } from '../../workflows/ledger/ledger.ts';
import { addCommand, type CommonFlags, examples } from '../flags.ts';
import { ledgerText } from '../print/ledger.ts';
import { endRun } from '../run-ending.ts';
import { inTerminal, type Terminal } from '../terminal.ts';

type LedgerFlags = CommonFlags & Omit<LedgerOptions, 'card'> & { card?: string };

export const addRuleOptions = (command: Command): Command =>
  command
    .option(
      '--parser <name>',
      "read the stored text again: default, reference (with the research code's tie and null rules), no-fallback or final-tag-only",
    )
    .option('--ties <rule>', 'exclude (the default), wrong, alphabetical or first-seen')
    .option('--unparsed <rule>', 'for a round with no answer: exclude (the default) or wrong');

/** Stdout holds the command's result, so a second document needs a file. */
export async function saveJson(value: unknown, file: string, terminal: Terminal): Promise<void> {
  if (file === '-') throw new ElenchusError('usage', 'Name a file: stdout holds the result.');
  const { writeOutput } = await import('../output-file.ts');
  await writeOutput([jsonFile(value)], file, terminal.context.signal);
  terminal.tell(`Wrote ${file}.`);
}

const ledgerAction = (name: string, flags: LedgerFlags): Promise<void> =>
  inTerminal(flags, async (terminal) => {
    const { ledger } = await import('../../workflows/ledger/ledger.ts');
    const { card } = flags;
    const result = await ledger(name, { ...flags, card: card !== undefined }, terminal.context);
    if (card !== undefined) await saveJson(result.card, card, terminal);
    terminal.print(result, () => ledgerText(result));
    endRun(result, flags, terminal);
  });

export function registerLedger(program: Command): void {
  addRuleOptions(addCommand(program, 'ledger <run>', 'count what a debate fixed and what it broke'))
    .option('--model <name>', "only this model's debates")
    .option('--audit', 'show how the cells move between parsers and tie rules')
    .option('--vote <run>', 'set a vote on the same items beside the debate')
    .option('--card <file>', "write DebateLedger's reuse card")
    .addHelpText(
      'after',
      examples(
        'elenchus ledger panel',
        'elenchus ledger panel --vote vote',
        'elenchus ledger traces --parser reference --audit',
      ),
    )
    .action(ledgerAction);
}
