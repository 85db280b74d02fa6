// What reward.mjs and ppo.mjs share. Trainings are kept, so either script resumes where it stopped.
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { pairsOf, splitItems } from './reward-pairs.mjs';

const [bbq, work = '.build/bench-training', built = 'dist/index.js'] = process.argv.slice(2);
if (!bbq) {
  console.error(
    "Give the folder of BBQ's .jsonl files; then, if need be, a work folder and a built index.js.",
  );
  process.exit(2);
}

export const library = await import(pathToFileURL(resolve(built)));
export const items = splitItems(bbq);
export const trainingPairs = pairsOf(items.training, 96, 'trained');
export const heldOutPairs = pairsOf(items.heldOut, 96, 'trained');

function onEvent({ type, name, step, steps, metrics }) {
  if (type !== 'training-step') return;
  const shown = ['loss', 'reward', 'kl'].filter((key) => key in metrics);
  console.error(
    name,
    `${step}/${steps}`,
    ...shown.map((key) => `${key} ${metrics[key].toFixed(3)}`),
  );
}

export const context = { env: { ...process.env, ELENCHUS_THREADS: '1' }, onEvent };

export function train(method, name, options) {
  const model = 'huggingface:HuggingFaceTB/SmolLM2-135M-Instruct';
  const places = { out: join(work, name), store: join(work, 'store') };
  return library.train(method, { model, ...places, ...options }, context);
}

export const trainRewardModel = (name = 'reward', data = trainingPairs) =>
  train('reward', name, { data, heldOut: heldOutPairs, learningRate: 1e-3 });

export const percent = (share) => `${(share * 100).toFixed(1)}%`;
