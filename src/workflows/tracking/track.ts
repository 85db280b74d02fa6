import { join } from 'node:path';
import { ElenchusError } from '../../core/errors.ts';
import { cacheFolder } from '../../engines/cache.ts';
import { readDebates } from '../../runs/catalog.ts';
import { type RunContext, type RunEvent, setupContext, storeLocation } from '../../runs/context.ts';
import { withConfig } from '../../runs/planning/config-file.ts';
import { debateFigures, figuresOf, settingsOf } from './figures.ts';
import { WandbLog } from './wandb-log.ts';

export interface WandbOptions {
  /** The project; true for `WANDB_PROJECT`, or else `elenchus`. */
  wandb?: string | boolean | undefined;
  /** Also uploads a run's prompts and turns. */
  wandbTranscripts?: boolean | undefined;
}

export interface Tracking extends WandbOptions {
  /** The kind of work: `run`, `train` or `debias`. */
  job: string;
  /** The work's options. Only numbers, switches and fixed choices among them are uploaded. */
  options: object;
}

interface Outcome {
  run?: string;
  name?: string;
  status?: string;
}

function logEvent(log: WandbLog, job: string, event: RunEvent): void {
  if (event.type === 'training-step') {
    log.point(job === 'train' ? 'train' : event.name, event.step, event.metrics);
  } else if (event.type === 'finished' && event.debate && job === 'run') {
    log.point('debate', event.position, debateFigures(event.debate));
  }
}

/** Does some work, and logs its progress and the figures of its result to Weights & Biases. */
export async function trackInWandb<Result extends object>(
  { job, options, wandb, wandbTranscripts }: Tracking,
  context: RunContext,
  work: (context: RunContext) => Promise<Result>,
): Promise<Result> {
  if (!wandb) {
    if (wandbTranscripts) throw new ElenchusError('usage', '--wandb-transcripts needs --wandb.');
    if (wandb === '') throw new ElenchusError('usage', '--wandb: the project has no name.');
    return work(context);
  }
  const { config, store, offline } = options as { config?: string; store?: string; offline?: true };
  const configured = await withConfig({ config, store, offline });
  const setup = setupContext(context, configured.offline);
  const log = await WandbLog.start(
    {
      project: wandb === true ? setup.env.WANDB_PROJECT || 'elenchus' : wandb,
      job,
      config: settingsOf({ ...configured, ...options }),
      folder: setup.env.WANDB_DIR || join(cacheFolder(setup.env), 'logs'),
    },
    setup,
  );
  const onEvent = (event: RunEvent): void => {
    context.onEvent?.(event);
    logEvent(log, job, event);
  };

  let result: (Result & Outcome) | undefined;
  try {
    result = await work({ ...context, onEvent });
    if (wandbTranscripts && result.run) {
      await log.transcripts(readDebates(result.run, { store: storeLocation(configured, context) }));
    }
    return result;
  } finally {
    await log.finish({
      name: result?.run ?? result?.name,
      summary: figuresOf(result),
      complete: result !== undefined && (result.status ?? 'complete') === 'complete',
    });
  }
}
