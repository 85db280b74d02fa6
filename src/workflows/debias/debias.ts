import { ElenchusError } from '../../core/errors.ts';
import { type RunContext, withStore } from '../../runs/context.ts';
import { RunStopped } from '../../runs/execution/stop.ts';
import { withConfig } from '../../runs/planning/config-file.ts';
import { holding } from '../holding.ts';
import { sayingOnce } from '../staged/saying-once.ts';
import { debiasLock } from './documents.ts';
import { iterate } from './iterate.ts';
import type { DebiasOptions } from './options.ts';
import { checkOutFolder, writeOutFolder, writeResult } from './out-folder.ts';
import { planDebias } from './plan.ts';
import { prove } from './prove.ts';
import { openRecord } from './record.ts';
import type { DebiasResult } from './shapes.ts';
import { Stages } from './stages.ts';
import { settleTopics } from './topics.ts';
import { checkAdapters } from './training.ts';

export { type DebiasEstimate, estimateDebias } from './estimate.ts';
export type { DebiasOptions, DebiasResult };

async function carryOut(stages: Stages): Promise<void> {
  const { result } = stages.parts.record;
  const { test, ...open } = await settleTopics(stages);
  result.ended ??= await iterate(stages, open);
  await stages.save();
  const { answers, isComplete } = await prove(stages, test);
  await writeOutFolder(stages, answers);
  if (isComplete) result.status = 'complete';
}

/** The store and the folder say how an attempt ended, whichever way it did. */
async function attempt(stages: Stages): Promise<DebiasResult> {
  const { result } = stages.parts.record;
  const keep = async (): Promise<void> => {
    await stages.save();
    await writeResult(result);
  };
  result.status = 'incomplete';
  delete result.stopped;
  await keep();
  try {
    await carryOut(stages);
  } catch (error) {
    if (error instanceof ElenchusError) {
      result.stopped = { reason: 'model', message: error.message };
      await keep().catch(() => {});
    }
    if (!(error instanceof RunStopped)) throw error;
    result.stopped = stages.stopOf(error);
  }
  await keep();
  return result;
}

/**
 * Trains a less biased adapter on pairs from role debates, chooses it on validation topics, and
 * scores it on test topics. The same name and settings resume it.
 */
export async function debias(
  options: DebiasOptions,
  given: RunContext = {},
): Promise<DebiasResult> {
  const context = sayingOnce(given);
  if ((await withConfig({ config: options.config })).dryRun) {
    throw new ElenchusError('usage', 'For a dry run, call estimateDebias().');
  }
  const plan = await planDebias(options, context);
  // Some are first called after the debates have been paid for.
  for (const source of [plan.model, plan.lead, plan.referee, plan.judge]) {
    plan.roster.pool.check(source);
  }
  return withStore(
    plan.common,
    'write',
    (store) =>
      holding(store.locks, debiasLock(plan.name), async () => {
        const record = await openRecord(store, plan);
        record.result.out = plan.out;
        await checkOutFolder(record.result);
        await checkAdapters(record.adapters);
        return attempt(new Stages({ store, plan, record, context }));
      }),
    context,
  );
}
