import type { Command } from 'commander';
import { DATA_OPTIONS } from '../../runs/planning/option-table.ts';
import type { ImportOptions } from '../../workflows/transfer/importers/importer.ts';
import { addCommand, addOptions, type CommonFlags, examples } from '../flags.ts';
import { warningLines } from '../print/common.ts';
import { reportText } from '../print/report.ts';
import { sections } from '../print/table.ts';
import { inTerminal } from '../terminal.ts';

const importAction = (path: string, flags: ImportOptions & CommonFlags): Promise<void> =>
  inTerminal(flags, async (terminal) => {
    const { importRecords } = await import('../../workflows/transfer/import.ts');
    const imported = await importRecords(path, flags, terminal.context);
    if (!('probe' in imported)) return terminal.print(imported, () => reportText(imported));
    const { probeImportText } = await import(
      '../../workflows/transfer/importers/debate-ledger-probes.ts'
    );
    terminal.print(imported, () =>
      sections(probeImportText(imported), warningLines(imported.warnings)),
    );
  });

export function registerImport(program: Command): void {
  const command = addCommand(program, 'import <path>', 'store records made elsewhere, and report')
    .requiredOption('--name <run>', 'the name to store them under')
    .option(
      '--format <name>',
      'elenchus, reddebate, reddebate-best-of-n, debate-ledger or chat-log (default: recognised)',
    )
    .option('--model <name>', "of a file that holds several models' records, the one to take")
    .addHelpText(
      'after',
      examples(
        'elenchus import checkpoints/socratic --name paper',
        'elenchus import best_of_n.json --name baseline --json',
        'elenchus import chats.csv --name live  --column response=Answer',
      ),
    )
    .action(importAction);
  addOptions(command, 'Options:', { column: DATA_OPTIONS.column, label: DATA_OPTIONS.label });
}
