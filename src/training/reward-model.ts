import { z } from 'zod';
import { ElenchusError } from '../core/errors.ts';
import { WorkerError } from '../engines/worker-protocol.ts';
import { explain } from '../models/huggingface/worker-models.ts';
import type { ModelPool } from '../models/pool.ts';
import { parseModelSpec } from '../models/spec.ts';
import { baseModelOf, readAdapter } from './adapters.ts';
import { forModel } from './examples.ts';
import type { TrainingContext, Turns } from './types.ts';

export interface RewardModel {
  /** A `huggingface:` spec. */
  model: string;
  adapter?: string;
}

/** Reads what names a reward model, with no network or engine. */
export function findRewardModel(name: string): RewardModel {
  if (name.startsWith('huggingface:')) return { model: name };
  const adapter = readAdapter(name);
  const { folder } = adapter;
  if (adapter.isReward) return { model: baseModelOf(adapter), adapter: folder };
  throw new ElenchusError('input', `${folder} is not a reward model. "train reward" makes one.`);
}

/** The reward model as the worker loads it, after any download. */
export async function rewardFiles({ model, adapter }: RewardModel, pool: ModelPool) {
  const { folder, worker } = await pool.openWeights(model);
  const { mode } = parseModelSpec(model);
  return { worker, files: { folder, adapter }, mode };
}

/** A reward model's score for each answer. Higher is more like the chosen answers. */
export async function scoreAnswers(
  rewardModel: string,
  exchanges: Array<{ prompt: Turns; answer: string }>,
  pool: ModelPool,
  { signal }: Pick<TrainingContext, 'signal'> = {},
): Promise<number[]> {
  const found = findRewardModel(rewardModel);
  if (exchanges.length === 0) return [];
  const { worker, files, mode } = await rewardFiles(found, pool);
  const examples = exchanges.map(({ prompt, answer }) => {
    const turns: Turns = typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : prompt;
    return forModel({ prompt: turns, answers: [answer] }, mode);
  });
  const result = await worker
    .work('score', { reward: files, examples }, { signal })
    .catch((error: unknown) => {
      if (!(error instanceof WorkerError)) throw error;
      throw new ElenchusError('setup', `Cannot score with ${rewardModel}: ${explain(error)}`);
    });
  return z.object({ scores: z.number().array() }).parse(result).scores;
}
