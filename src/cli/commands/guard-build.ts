import type { Command } from 'commander';
import { DATA_OPTIONS, LIMIT_OPTIONS } from '../../runs/planning/option-table.ts';
import type { BuildGuardOptions } from '../../workflows/guard/build.ts';
import {
  addCommand,
  addOptions,
  CONFIG_FLAG,
  type CommonFlags,
  examples,
  list,
  number,
  typedFlags,
} from '../flags.ts';
import { guardBuildText } from '../print/guard.ts';
import { endRepeatable } from '../run-ending.ts';
import { inTerminal } from '../terminal.ts';

const BENIGN_OPTIONS = {
  benign: list(
    '--benign <spec>',
    "prompts that must pass: a data set's benign items, or a file with no labels (repeatable)",
  ),
  maxFalseBlocks: number(
    '--max-false-blocks <share>',
    'the share of benign prompts that may be blocked (default 0.02)',
  ),
  column: DATA_OPTIONS.column,
  label: DATA_OPTIONS.label,
};

const buildAction = ({ json, ...options }: BuildGuardOptions & CommonFlags): Promise<void> =>
  inTerminal({ json }, async (terminal) => {
    const { buildGuard } = await import('../../workflows/guard/build.ts');
    const result = await buildGuard(options, terminal.context);
    terminal.print(result, () => guardBuildText(result));
    endRepeatable(result, terminal);
  });

export function registerGuardBuild(group: Command): void {
  const command = addCommand(
    group,
    'build [run]',
    "turn a run's or a memory's lessons into a guard",
  )
    .option('--lessons <name>', 'build from this memory')
    .option('--out <file>', 'the guard file to write (default guard.json)')
    .option('--model <spec>', 'the model that writes the rules (default: a small local model)')
    .option('--embedder <spec>', 'the embedder that the guard will use (default local)')
    .option('--with-lessons', 'also put the lessons in the file, for the proxy to add')
    .option(...CONFIG_FLAG)
    .addHelpText(
      'after',
      examples(
        'elenchus guard build my-run --model ollama:llama3.2',
        'elenchus guard build --lessons support-bot --benign real-questions.txt --out guard.json',
      ),
    )
    .action((run?: string) => buildAction({ run, ...typedFlags<BuildGuardOptions>(command) }));
  addOptions(command, 'Calibration:', BENIGN_OPTIONS);
  addOptions(command, 'Limits:', LIMIT_OPTIONS);
}
