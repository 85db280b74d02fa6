import type { RunContext } from '../runs/context.ts';
import type { OptionEntry } from '../runs/planning/option-table.ts';
import type { WandbOptions } from '../workflows/tracking/track.ts';

export const WANDB_OPTIONS = {
  wandb: {
    kind: 'text',
    flag: '--wandb [project]',
    help: 'log figures to this project (default WANDB_PROJECT, or elenchus)',
  },
} satisfies Record<string, OptionEntry>;

export const WANDB_RUN_OPTIONS = {
  ...WANDB_OPTIONS,
  wandbTranscripts: {
    kind: 'switch',
    flag: '--wandb-transcripts',
    help: 'also upload the prompts and turns, which can hold harmful text',
  },
} satisfies Record<string, OptionEntry>;

/** Does a command's work with the flags that are not for Weights & Biases, and logs it if asked. */
export async function tracked<Options extends object, Result extends object>(
  job: string,
  flags: Options & WandbOptions,
  context: RunContext,
  work: (options: Options, context: RunContext) => Promise<Result>,
): Promise<Result> {
  const { wandb, wandbTranscripts, ...rest } = flags;
  const options = rest as Options;
  if (wandb === undefined && !wandbTranscripts) return work(options, context);
  const { trackInWandb } = await import('../workflows/tracking/track.ts');
  return trackInWandb({ job, options, wandb, wandbTranscripts }, context, (logged) =>
    work(options, logged),
  );
}
