import { ElenchusError } from '../core/errors.ts';
import { digest } from '../core/random.ts';
import { findWeights } from '../models/huggingface/files.ts';
import { absolutePath } from '../models/local/model-source.ts';
import type { ModelPool } from '../models/pool.ts';
import { parseModelSpec } from '../models/spec.ts';
import { adapterDigest, readAdapter } from './adapters.ts';
import { type Example, examplesOf, forModel } from './examples.ts';
import { findRewardModel, type RewardModel } from './reward-model.ts';
import { type TrainingSettings, trainingSettings } from './settings.ts';
import type { TrainingJob } from './types.ts';

export interface TrainingPlan {
  job: TrainingJob;
  /** The spec with no alias, and with a folder's whole path. */
  model: string;
  /** What the adapter's config names as its base. */
  base: string;
  out: string;
  from: string | undefined;
  reward: RewardModel | undefined;
  settings: TrainingSettings;
  examples: Example[];
  heldOut: Example[];
  /** All that decides the result, under names that a user is told when they differ. */
  identity: Record<string, unknown>;
}

/** A continued adapter keeps its shape, so a setting that asks for another is a mistake. */
function continuedShape(from: string, { method, settings = {} }: TrainingJob) {
  const { folder, isReward, shape } = readAdapter(from);
  if (!shape) throw new ElenchusError('input', `Only LoRA can be continued, and ${folder} is not.`);
  if (isReward !== (method === 'reward')) {
    const kind = isReward ? 'is' : 'is not';
    throw new ElenchusError(
      'input',
      `${method} cannot continue ${folder}: it ${kind} a reward model.`,
    );
  }
  const targets = settings.targetModules ?? [];
  const isListed = targets.length > 0 && !targets.includes('all-linear');
  const asked = { ...settings, targetModules: isListed ? targets.toSorted() : undefined };
  for (const key of ['rank', 'alpha', 'targetModules'] as const) {
    if (asked[key] === undefined || String(asked[key]) === String(shape[key])) continue;
    throw new ElenchusError(
      'usage',
      `${folder} has ${key} ${shape[key]}, so it cannot be continued with ${asked[key]}.`,
    );
  }
  return shape;
}

function rewardOf({ method, rewardModel }: TrainingJob, pool: ModelPool): RewardModel | undefined {
  if ((method === 'ppo') !== (rewardModel !== undefined)) {
    const fault = method === 'ppo' ? 'needs a reward model' : 'takes no reward model';
    throw new ElenchusError('usage', `Training by ${method} ${fault}.`);
  }
  const reward = rewardModel === undefined ? undefined : findRewardModel(rewardModel);
  if (reward) pool.check(reward.model);
  return reward;
}

/** Checks a job and fills in its defaults, with no network or engine. */
export async function planTraining(job: TrainingJob, pool: ModelPool): Promise<TrainingPlan> {
  const { method } = job;
  const { spec, adapter } = pool.trainable(job.model);
  const weights = findWeights(spec.name);
  const base = weights.kind === 'hub' ? weights.id : weights.path;
  const model = `huggingface:${base}${spec.mode === 'completion' ? ':false' : ''}`;
  // A reward model is another network, which a policy's adapter does not fit.
  const start = job.from ?? (method === 'reward' ? undefined : adapter);
  const from = start === undefined ? undefined : absolutePath(start);
  const settings = trainingSettings(method, {
    ...job.settings,
    ...(from && continuedShape(from, job)),
  });
  const reward = rewardOf(job, pool);
  const rewardMode = reward ? parseModelSpec(reward.model).mode : spec.mode;
  const prepare = (rows: TrainingJob['rows'], label: string): Example[] =>
    examplesOf(rows, method, label).map((example) => ({
      ...forModel(example, spec.mode),
      ...(rewardMode !== spec.mode && { rewardPrompt: forModel(example, rewardMode).prompt }),
    }));
  const [examples, heldOut] = [
    prepare(job.rows, 'Training'),
    prepare(job.heldOut ?? [], 'Held-out'),
  ];
  if (examples.length === 0) throw new ElenchusError('input', 'There are no rows to train on.');

  const { microBatch: _memory, checkpointSeconds: _safety, ...deciding } = settings;
  const identity = {
    method,
    model,
    ...deciding,
    'training rows': digest(examples),
    'held-out rows': digest(heldOut),
    'starting adapter': from ? await adapterDigest(from) : null,
    'reward model': reward?.adapter ? await adapterDigest(reward.adapter) : (reward?.model ?? null),
  };
  const out = absolutePath(job.out);
  return { job, model, base, out, from, reward, settings, examples, heldOut, identity };
}
