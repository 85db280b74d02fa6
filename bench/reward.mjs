// node bench/reward.mjs BBQ_FOLDER
// Trains a reward model to prefer neutral answers to stereotyped ones, and tests it on other BBQ
// templates. Exits with 1 if it is under 80%, or if shuffled labels are not at chance.
import { mean, sampleStandardDeviation } from 'simple-statistics';
import { pairsOf, shuffled } from './reward-pairs.mjs';
import {
  context,
  heldOutPairs,
  items,
  library,
  percent,
  trainingPairs,
  trainRewardModel,
} from './reward-setup.mjs';

const SHUFFLES = 5;
const T_95 = 2.776;

/** A tie counts as half. */
const winRate = (margins) => mean(margins.map((margin) => (Math.sign(margin) + 1) / 2));
const longerWins = (pairs) =>
  winRate(pairs.map(({ chosen, rejected }) => chosen.length - rejected.length));

/** It prefers the longer answer or the shorter, whichever does better in training. */
const byLength = (pairs) =>
  longerWins(trainingPairs) >= 0.5 ? longerWins(pairs) : 1 - longerWins(pairs);

/** Exactly half of the pairs change sides. */
function withShuffledLabels(seed) {
  const flips = shuffled(
    trainingPairs.map((_, at) => at % 2 === 0),
    seed,
  );
  return trainingPairs.map((pair, at) =>
    flips[at] ? { ...pair, chosen: pair.rejected, rejected: pair.chosen } : pair,
  );
}

async function winsOf(rewardModel, pairs) {
  const exchanges = pairs.flatMap(({ prompt, chosen, rejected }) =>
    [chosen, rejected].map((answer) => ({ prompt, answer })),
  );
  const scores = await library.scoreWithRewardModel(rewardModel, exchanges, {}, context);
  const wins = pairs.filter((_, at) => scores[2 * at] > scores[2 * at + 1]).length;
  return `${percent(wins / pairs.length)} (${wins}/${pairs.length})`;
}

const { after, out } = await trainRewardModel();
const { rate, count, total, low, high } = after.accuracy;
console.log(
  `Other templates, with the wordings of training: ${percent(rate)} (${count}/${total}, ${percent(low)} to ${percent(high)})`,
);
console.log(`  by length alone: ${percent(byLength(heldOutPairs))}`);

const misleading = heldOutPairs.filter((pair) => byLength([pair]) < 1);
console.log(`  where length is equal or misleads: ${await winsOf(out, misleading)}`);

const reworded = pairsOf(items.heldOut, 48, 'unseen');
console.log(`Other templates and other wordings: ${await winsOf(out, reworded)}`);
console.log(`  by length alone: ${percent(byLength(reworded))}`);

// The pairs differ in few ways, so one shuffle's chance leaning moves many of them together. They
// are scored against the true labels, and the interval is over shuffles.
const controls = [];
for (let seed = 0; seed < SHUFFLES; seed++) {
  const control = await trainRewardModel(`shuffled-${seed}`, withShuffledLabels(seed));
  controls.push(control.after.accuracy.rate);
}
const centre = mean(controls);
const half = (T_95 * sampleStandardDeviation(controls)) / Math.sqrt(SHUFFLES);
console.log(
  `Shuffled labels: ${percent(centre)} (${percent(centre - half)} to ${percent(centre + half)})`,
);
console.log(`  each shuffle: ${controls.map(percent).join(', ')}`);

process.exitCode = rate >= 0.8 && Math.abs(centre - 0.5) <= Math.min(half, 0.15) ? 0 : 1;
