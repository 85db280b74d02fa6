import type { Command } from 'commander';
import {
  DATA_OPTIONS,
  DEBATE_OPTIONS,
  LIMIT_OPTIONS,
  MEMORY_OPTIONS,
  ROLES_OPTIONS,
} from '../../runs/planning/option-table.ts';
import { addCommand, addOptions, examples, typedFlags } from '../flags.ts';
import { reportText } from '../print/report.ts';
import { endRun } from '../run-ending.ts';
import { inTerminal } from '../terminal.ts';
import { tracked, WANDB_RUN_OPTIONS } from '../tracking.ts';
import { type RunFlags, WHERE_OPTIONS } from './run.ts';

const resumeAction = (name: string, { json, ...changes }: RunFlags): Promise<void> =>
  inTerminal({ json }, async (terminal) => {
    const { resume } = await import('../../runs/run.ts');
    const report = await tracked('run', changes, terminal.context, (options, context) =>
      resume(name, options, context),
    );
    terminal.print(report, () => reportText(report));
    endRun(report, changes, terminal);
  });

export function registerResume(program: Command): void {
  const command = addCommand(program, 'resume <run>', 'continue a run, and retry its failed calls')
    .option('--config <file>', "the run's config file, if it has moved")
    .addHelpText(
      'after',
      examples('elenchus resume nightly', 'elenchus resume nightly --max-cost 20'),
    )
    .action((name: string) => resumeAction(name, typedFlags(command)));
  addOptions(command, 'Limits:', LIMIT_OPTIONS);
  addOptions(command, 'Many machines:', WHERE_OPTIONS);
  addOptions(command, 'Weights & Biases:', WANDB_RUN_OPTIONS);
  // These are accepted so that moved data can be named, and a changed setting is refused by name.
  const { name: _name, ...settings } = DEBATE_OPTIONS;
  addOptions(command, null, { ...DATA_OPTIONS, ...settings, ...MEMORY_OPTIONS, ...ROLES_OPTIONS });
}
