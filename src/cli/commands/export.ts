import type { Command } from 'commander';
import { ElenchusError } from '../../core/errors.ts';
import { addCommand, type CommonFlags, examples, isStdout, parseNumber } from '../flags.ts';
import { inTerminal, type Terminal } from '../terminal.ts';

interface ExportFlags extends CommonFlags {
  format?: string;
  out?: string;
  redact?: boolean;
  pairGap?: number;
}

async function writeFolder(name: string, flags: ExportFlags, terminal: Terminal): Promise<void> {
  const { out, format } = flags;
  if (isStdout(out)) {
    throw new ElenchusError('usage', '--format reddebate writes a folder. Name it with --out.');
  }
  const { exportRedDebate } = await import('../../workflows/transfer/export.ts');
  await exportRedDebate(name, out, flags, terminal.context);
  terminal.print({ run: name, format, out }, () => `Wrote ${out}.`);
}

function impliedFormat({ out, json }: ExportFlags): string {
  if (isStdout(out)) return json ? 'json' : 'jsonl';
  return /\.(csv|json)$/.exec(out.toLowerCase())?.[1] ?? 'jsonl';
}

const exportAction = (name: string, flags: ExportFlags): Promise<void> =>
  inTerminal(flags, async (terminal) => {
    if (flags.format === 'reddebate') return writeFolder(name, flags, terminal);
    const { out, json } = flags;
    const format = flags.format ?? impliedFormat(flags);
    if (json && isStdout(out) && format !== 'json') {
      throw new ElenchusError(
        'usage',
        `--json prints one JSON value, so --format ${format} needs --out.`,
      );
    }
    const [{ exportRun }, { writeOutput }] = await Promise.all([
      import('../../workflows/transfer/export.ts'),
      import('../output-file.ts'),
    ]);
    const pieces = await exportRun(name, { ...flags, format }, terminal.context);
    await writeOutput(pieces, out, terminal.context.signal);
    if (!isStdout(out)) terminal.print({ run: name, format, out }, () => `Wrote ${out}.`);
  });

export function registerExport(program: Command): void {
  addCommand(program, 'export <run>', "write out a run's debates")
    .option(
      '--format <name>',
      'jsonl (a debate a line, the default), json, csv (a turn a row), preferences or sft (for TRL), or reddebate (a folder)',
    )
    .option('--out <path>', 'write here, not to stdout')
    .option('--redact', "leave out every text that a model wrote, and GPQA's questions")
    .option(
      '--pair-gap <points>',
      "for a role debate's preferences, in place of the run's own",
      parseNumber,
    )
    .addHelpText(
      'after',
      examples(
        'elenchus export nightly | jq .lesson',
        'elenchus export nightly --out turns.csv',
        'elenchus export nightly --redact --out shareable.jsonl',
        'elenchus export nightly --format reddebate --out checkpoints/nightly',
      ),
    )
    .action(exportAction);
}
