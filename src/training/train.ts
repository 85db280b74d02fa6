import { z } from 'zod';
import { ElenchusError, messageOf } from '../core/errors.ts';
import { WorkerError } from '../engines/worker-protocol.ts';
import type { ModelPool } from '../models/pool.ts';
import { labelsOf } from './evaluation.ts';
import { planTraining, type TrainingPlan } from './plan.ts';
import { TrainingProgress } from './progress.ts';
import { rewardFiles } from './reward-model.ts';
import {
  type FinishedTraining,
  type TrainingContext,
  type TrainingJob,
  TrainingStopped,
} from './types.ts';
import { Workspace } from './workspace.ts';

const MEMORY_ADVICE =
  'Memory has probably run out. A lower --micro-batch needs less, and keeps the checkpoint.';

/** PPO asks which of its answers refuse or are degenerate. */
const labelAnswers = (question: unknown): object[] =>
  z.object({ texts: z.string().array() }).parse(question).texts.map(labelsOf);

async function runInWorker(
  plan: TrainingPlan,
  work: string,
  pool: ModelPool,
  progress: TrainingProgress,
  { signal, onEvent }: TrainingContext,
): Promise<unknown> {
  const { job, model, base, from, settings, examples, heldOut } = plan;
  const { worker, folder } = await pool.openWeights(model);
  const reward = plan.reward && (await rewardFiles(plan.reward, pool)).files;
  return worker.work(
    'train',
    { method: job.method, folder, base, from, reward, work, settings, examples, heldOut },
    {
      signal,
      onProgress: (message) => onEvent?.({ type: 'notice', message }),
      onEvent: (event) => progress.receive(event),
      onQuestion: labelAnswers,
    },
  );
}

function explained(error: unknown, name: string, hasStarted: boolean): unknown {
  if (!(error instanceof WorkerError)) return error;
  const isMemory = error.fault === 'memory';
  const cause = isMemory ? `${error.message}\n${MEMORY_ADVICE}` : error.message;
  if (hasStarted || isMemory) {
    const isResumable = isMemory || error.fault === 'fatal';
    return new TrainingStopped(`Training ${name} stopped: ${cause}`, isResumable);
  }
  const code = error.fault === 'fatal' ? 'setup' : 'input';
  return new ElenchusError(code, `Cannot train ${name}: ${cause}`);
}

/**
 * Trains a LoRA adapter in the pool's worker, whose other calls wait. The same job again resumes
 * it, or gives its record at once if it has finished. The caller keeps other processes off `out`.
 * Throws `ElenchusError` for a bad job, `TrainingStopped`, or the reason of the aborted signal.
 */
export async function train(
  job: TrainingJob,
  pool: ModelPool,
  context: TrainingContext = {},
): Promise<FinishedTraining> {
  const plan = await planTraining(job, pool);
  const workspace = new Workspace(plan.out, plan.identity);
  const progress = new TrainingProgress(plan, context);
  const earlier = workspace.finished();
  let record = earlier && { ...earlier, name: job.name, partOf: job.partOf ?? null, out: plan.out };
  if (!record) {
    workspace.open();
    try {
      record = progress.finish(await runInWorker(plan, workspace.folder, pool, progress, context));
      workspace.publish(record);
    } catch (error) {
      const failure = explained(error, job.name, progress.hasStarted);
      await progress.stop(messageOf(failure));
      throw failure;
    }
  }
  await progress.keep(record);
  context.onEvent?.({ type: 'training-finished', record, reused: earlier !== null });
  return record;
}
