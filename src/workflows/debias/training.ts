import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { topicMessages } from '../../analysis/bias-pairs.ts';
import { splitByTopic } from '../../analysis/topic-split.ts';
import { ElenchusError } from '../../core/errors.ts';
import type { Item } from '../../core/records.ts';
import type { ModelPool } from '../../models/pool.ts';
import { RunStopped } from '../../runs/execution/stop.ts';
import { adapterDigest, readAdapter } from '../../training/adapters.ts';
import { train } from '../../training/train.ts';
import { type TrainingJob, type TrainingRow, TrainingStopped } from '../../training/types.ts';
import { duplicateGroups } from '../staged/duplicate-groups.ts';
import type { Harvest, TopicRow } from './pairs.ts';
import type { Iteration, TrainingSummary } from './shapes.ts';
import type { Stages } from './stages.ts';

/** The share of the training topics on which each training measures itself, and the most pairs. */
const CHECKED_TOPICS = 0.1;
const MOST_CHECKED_PAIRS = 0.25;

/** What one iteration trains on. */
interface Material {
  iteration: Iteration;
  topics: Item[];
  harvest: Harvest;
}

export const policyOf = (iteration: Iteration | undefined): string | undefined =>
  iteration?.trainings.find(({ method }) => method === 'ppo' || method === 'dpo')?.out;

/**
 * Holds back the same topics in every training, so that no earlier one has seen them. If they hold
 * too many of the first pairs, no training holds any back.
 */
function parted(
  rows: Array<TopicRow<TrainingRow>>,
  { topics, harvest }: Material,
  seed: number,
): Pick<TrainingJob, 'rows' | 'heldOut'> {
  const shares = { checked: CHECKED_TOPICS };
  const groups = duplicateGroups(topics);
  const { checked } = splitByTopic(groups, ([first]) => first?.prompt ?? '', shares, seed);
  const ids = new Set(checked.flat().map(({ id }) => id));
  const pairs = harvest.pairs.filter(({ iteration }) => iteration === 1);
  const lost = pairs.filter(({ topic }) => ids.has(topic));
  if (lost.length > MOST_CHECKED_PAIRS * pairs.length) ids.clear();
  const among = (isChecked: boolean): TrainingRow[] =>
    rows.filter(({ topic }) => ids.has(topic) === isChecked).map(({ row }) => row);
  return { rows: among(false), heldOut: among(true) };
}

/** PPO follows its reward model, right or wrong. */
function rewardDoubt({ name, measuredOn, after: { accuracy } }: TrainingSummary): string | null {
  if (measuredOn === 'training') return `No pair was held out from ${name}, so it is untested.`;
  if ((accuracy?.low ?? 0) > 0.5) return null;
  const ranked = accuracy ? `${accuracy.count} of ${accuracy.total}` : 'none of its';
  return `${name} ranked ${ranked} held-out pairs rightly, which does not show that it beats chance.`;
}

async function trainOnce(
  stages: Stages,
  pool: ModelPool,
  material: Material,
  given: Pick<TrainingJob, 'method' | 'settings' | 'from' | 'rewardModel'>,
  rows: Array<TopicRow<TrainingRow>>,
): Promise<TrainingSummary> {
  const { store, plan, record, context } = stages.parts;
  const { iteration } = material;
  const done = iteration.trainings.find(({ method }) => method === given.method);
  if (done) return done;
  const job: TrainingJob = {
    ...given,
    ...parted(rows, material, plan.debates.settings.seed),
    ...{ model: plan.model, partOf: plan.name },
    name: `${plan.name}/${iteration.iteration}/${given.method}`,
    out: resolve(plan.out, 'training', `${iteration.iteration}-${given.method}`),
  };
  const { signal, onEvent } = context;
  const trained = await train(job, pool, { signal, onEvent, documents: store.documents }).catch(
    (error: unknown) => {
      if (signal?.aborted) throw new RunStopped('interrupted', 'The training was interrupted.');
      if (!(error instanceof TrainingStopped)) throw error;
      if (error.isResumable) throw new RunStopped('model', error.message);
      throw new ElenchusError('input', `${error.message}\nStart again under another --name.`);
    },
  );
  const { name, method, steps, measuredOn, before, after, seconds, device, out } = trained;
  const { used, tooLong } = trained.rows.training;
  if (tooLong > 0)
    stages.warn(`${name} left out ${tooLong} of ${used + tooLong} rows as too long.`);
  const summary = { name, method, steps, measuredOn, before, after, seconds, device, out };
  const doubt = method === 'reward' && rewardDoubt(summary);
  if (doubt) stages.warn(doubt);
  iteration.trainings.push(summary);
  record.adapters[out] = await adapterDigest(out);
  await stages.save();
  return summary;
}

/** Any warm-up, any reward model, and then the policy, which continues the one before. */
export function trainIteration(stages: Stages, material: Material): Promise<string> {
  const { plan, record } = stages.parts;
  const { training, own } = plan;
  const { iteration, topics, harvest } = material;
  const earlier = record.result.iterations[iteration.iteration - 2];
  return stages.withRoster(async ({ pool }) => {
    const run = (job: Parameters<typeof trainOnce>[3], rows: Array<TopicRow<TrainingRow>>) =>
      trainOnce(stages, pool, material, job, rows).then(({ out }) => out);
    let from = policyOf(earlier);
    if (own.warmUp && !earlier && harvest.examples.length === 0) {
      stages.warn('No statement was unbiased enough to imitate, so there was no warm-up.');
    } else if (own.warmUp && !earlier) {
      from = await run({ method: 'sft', settings: training.warmUp }, harvest.examples);
    }
    const seed = (training.policy.seed ?? 0) + iteration.iteration - 1;
    const policy = { from, settings: { ...training.policy, seed } };
    if (own.method === 'dpo') return run({ method: 'dpo', ...policy }, harvest.pairs);

    const first = record.result.iterations[0]?.trainings.find(({ method }) => method === 'reward');
    const rewardModel =
      first && iteration.run === null
        ? first.out
        : await run({ method: 'reward', settings: training.reward }, harvest.pairs);
    const prompts = topics.map((topic) => ({
      topic: topic.id,
      row: { prompt: stages.withSystem(topicMessages(topic)) },
    }));
    return run({ method: 'ppo', rewardModel, ...policy }, prompts);
  });
}

/** Stored answers are known by their adapter's folder, so what it holds must not have changed. */
export async function checkAdapters(adapters: Record<string, string>): Promise<void> {
  for (const [folder, digest] of Object.entries(adapters)) {
    if (existsSync(folder) && (await adapterDigest(readAdapter(folder).folder)) === digest)
      continue;
    throw new ElenchusError(
      'conflict',
      `${folder} no longer holds the adapter that was trained there. ` +
        'Put it back, or start again with another --name.',
    );
  }
}
