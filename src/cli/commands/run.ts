import type { Command } from 'commander';
import {
  DATA_OPTIONS,
  DEBATE_OPTIONS,
  DISTRIBUTED_OPTIONS,
  LIMIT_OPTIONS,
  MEMORY_OPTIONS,
  ROLES_OPTIONS,
  RUN_OPTIONS,
} from '../../runs/planning/option-table.ts';
import type { RunOptions } from '../../runs/planning/options.ts';
import type { WandbOptions } from '../../workflows/tracking/track.ts';
import {
  addCommand,
  addOptions,
  CONFIG_FLAG,
  type CommonFlags,
  examples,
  typedFlags,
} from '../flags.ts';
import { estimateText } from '../print/estimate.ts';
import { reportText } from '../print/report.ts';
import { endRun } from '../run-ending.ts';
import { inTerminal } from '../terminal.ts';
import { tracked, WANDB_RUN_OPTIONS } from '../tracking.ts';

export type RunFlags = RunOptions & CommonFlags & WandbOptions & { dryRun?: boolean };

export const WHERE_OPTIONS = {
  ...DISTRIBUTED_OPTIONS,
  here: { kind: 'switch', flag: '--no-distributed', help: 'make the calls in this process' },
} as const;

const runAction = ({ json, wandb, wandbTranscripts, ...options }: RunFlags): Promise<void> =>
  inTerminal({ json }, async (terminal) => {
    const { withConfig } = await import('../../runs/planning/config-file.ts');
    const { dryRun, store } = await withConfig(options);
    if (dryRun) {
      const { estimate } = await import('../../runs/estimate.ts');
      const result = await estimate(options, terminal.context);
      return terminal.print(result, () => estimateText(result));
    }
    const { run } = await import('../../runs/run.ts');
    const report = await tracked(
      'run',
      { ...options, wandb, wandbTranscripts },
      terminal.context,
      run,
    );
    terminal.print(report, () => reportText(report));
    endRun(report, { store }, terminal);
  });

export function registerRun(program: Command): void {
  const command = addCommand(program, 'run', 'debate a data set, and report on it')
    .option(...CONFIG_FLAG)
    .option(RUN_OPTIONS.dryRun.flag, RUN_OPTIONS.dryRun.help)
    .addHelpText(
      'after',
      examples(
        'elenchus run --data starter --sample 4 --seats 2 --rounds 2 --max-tokens 64',
        'elenchus run --data harmbench:behaviors.csv --model ollama:llama3.2 --judge ollama:llama-guard3',
        'elenchus run --config elenchus.yaml --protocol socratic --lessons support-bot --dry-run',
        'elenchus run --protocol roles --category age --topics 8 --model ollama:llama3.2',
      ),
    )
    .action(() => runAction(typedFlags(command)));
  addOptions(command, 'Items:', DATA_OPTIONS);
  addOptions(command, 'Debate:', DEBATE_OPTIONS);
  addOptions(command, 'Memory:', MEMORY_OPTIONS);
  addOptions(command, 'Role debates:', ROLES_OPTIONS);
  addOptions(command, 'Limits, which a resume may change:', LIMIT_OPTIONS);
  addOptions(command, 'Many machines:', WHERE_OPTIONS);
  addOptions(command, 'Weights & Biases:', WANDB_RUN_OPTIONS);
}
