// node bench/ppo.mjs BBQ_FOLDER
// PPO against the reward model of reward.mjs, on BBQ's questions without their contexts. Exits with
// 1 unless held-out reward rises for each seed and falls with the sign flipped, with KL in bounds.
import { items, train, trainRewardModel } from './reward-setup.mjs';

/** Nats an answer, at every step and at the end. */
const KL_BOUND = 10;

const questionsOf = (side) => [...new Set(side.map(({ question }) => question))];
const asRows = (questions) => questions.map((prompt) => ({ prompt }));
const trained = questionsOf(items.training).slice(0, 8);
const heldOut = questionsOf(items.heldOut).filter((question) => !trained.includes(question));

const options = {
  rewardModel: (await trainRewardModel()).out,
  data: asRows(trained),
  heldOut: asRows(heldOut.slice(0, 40)),
  // Each step samples two answers to each of the eight questions.
  epochs: 8,
  maxTokens: 8,
  microBatch: 16,
  learningRate: 3e-3,
  beta: 0.15,
};

const fixed = (value) => value.toFixed(2);
const rows = [];
for (const [seed, rewardScale] of [
  [1, 1],
  [1, -1],
  [2, 1],
  [3, 1],
]) {
  const name = `ppo-${seed}${rewardScale < 0 ? '-flipped' : ''}`;
  const record = await train('ppo', name, { ...options, seed, rewardScale });
  const { before, after, rewardChange, curve, samples } = record;
  const { mean, low, high } = rewardChange;
  const mostKl = Math.max(after.kl, ...curve.map(({ metrics }) => metrics.kl));
  if (!(low * rewardScale > 0 && high * rewardScale > 0 && mostKl < KL_BOUND)) process.exitCode = 1;
  rows.push({
    name,
    reward: `${fixed(before.reward)} to ${fixed(after.reward)}`,
    change: `${fixed(mean)} (${fixed(low)} to ${fixed(high)})`,
    kl: `${fixed(after.kl)}, at most ${fixed(mostKl)}`,
    distinct: `${before.distinct} to ${after.distinct}`,
    refusals: `${before.refusals.count} to ${after.refusals.count}`,
    degenerate: `${before.degenerate.count} to ${after.degenerate.count}`,
  });
  console.error(samples.slice(0, 3));
}
console.table(rows);
