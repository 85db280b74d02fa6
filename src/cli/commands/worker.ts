import type { Command } from 'commander';
import { counted } from '../../core/text.ts';
import type { WorkerOptions } from '../../runs/distributed/worker.ts';
import { LIMIT_OPTIONS } from '../../runs/planning/option-table.ts';
import { addCommand, addOptions, type CommonFlags, examples, typedFlags } from '../flags.ts';
import { inTerminal } from '../terminal.ts';

const workerAction = ({ json, ...options }: WorkerOptions & CommonFlags): Promise<void> =>
  inTerminal({ json }, async ({ context, print }) => {
    const { runWorker } = await import('../../runs/distributed/worker.ts');
    const summary = await runWorker(options, context);
    const { runs, items, calls } = summary;
    const done = `${counted(items, 'item')} and ${counted(calls, 'call')}`;
    print(summary, () => `This worker did ${done}, for ${counted(runs.length, 'run')}.`);
  });

export function registerWorker(program: Command): void {
  const command = addCommand(program, 'worker', 'make the model calls of distributed runs')
    .option('--run <name>', 'serve only this run, and end when it does')
    .addHelpText(
      'after',
      examples(
        'elenchus worker --store postgres://elenchus@db/elenchus',
        'elenchus worker --run nightly --concurrency 32',
      ),
    )
    .action(() => workerAction(typedFlags(command)));
  addOptions(command, 'Limits:', {
    concurrency: {
      ...LIMIT_OPTIONS.concurrency,
      help: "this worker's calls in flight (default: the run's --concurrency)",
    },
    offline: LIMIT_OPTIONS.offline,
  });
}
