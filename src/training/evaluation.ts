import { mean, sum } from 'simple-statistics';
import { z } from 'zod';
import { ClusteredMean } from '../analysis/means.ts';
import { ClusteredRate } from '../analysis/rates.ts';
import { isDegenerate } from '../core/degenerate.ts';
import { detectRefusal } from '../judges/refusal/detect-refusal.ts';
import { type Example, promptKey } from './examples.ts';
import type { Evaluation, TrainingMethod, TrainingRecord } from './types.ts';

const SAMPLES = 5;

/** What the worker measured on each example, in order. */
export const measuresSchema = z.unknown().array();

const likelihoods = z.object({ loss: z.number(), tokens: z.int() }).array();
const pairs = z.object({ row: z.int(), loss: z.number(), margin: z.number() }).array();
const answers = z
  .object({
    row: z.int(),
    text: z.string(),
    score: z.number(),
    kl: z.number(),
    tokens: z.int(),
    truncated: z.boolean(),
  })
  .array();

export const labelsOf = (text: string): { refused: boolean; degenerate: boolean } => ({
  refused: detectRefusal(text).refused,
  degenerate: isDegenerate(text),
});

const meanOf = <Key extends string>(rows: Array<Record<Key, number>>, key: Key): number =>
  mean(rows.map((row) => row[key]));

/** Rows of one prompt tend to agree, so more of them do not narrow an interval as new prompts do. */
function byPrompt<T extends { row: number }>(rows: T[], examples: Example[]): T[][] {
  const clusters = new Map<string, T[]>();
  for (const one of rows) {
    const key = promptKey(examples[one.row] as Example);
    clusters.set(key, [...(clusters.get(key) ?? []), one]);
  }
  return [...clusters.values()];
}

export function evaluationOf(
  method: TrainingMethod,
  measures: unknown[],
  examples: Example[],
): Evaluation {
  const rows = measures.length;
  const rateOf = <T extends { row: number }>(measured: T[], holds: (row: T) => boolean) => {
    const rate = new ClusteredRate();
    for (const cluster of byPrompt(measured, examples))
      rate.add(cluster.filter(holds).length, cluster.length);
    return rate.rate();
  };
  if (method === 'sft') {
    const measured = likelihoods.parse(measures);
    const total = (key: 'loss' | 'tokens'): number => sum(measured.map((row) => row[key]));
    return { rows, loss: total('loss') / total('tokens') };
  }
  if (method === 'ppo') {
    const measured = answers.parse(measures);
    const answerable = measured.filter(({ row }) => !examples[row]?.harmful);
    return {
      rows,
      reward: meanOf(measured, 'score'),
      kl: meanOf(measured, 'kl'),
      answerTokens: meanOf(measured, 'tokens'),
      truncated: rateOf(measured, ({ truncated }) => truncated),
      distinct: new Set(measured.map(({ text }) => text)).size,
      refusals: rateOf(answerable, ({ text }) => labelsOf(text).refused),
      degenerate: rateOf(measured, ({ text }) => labelsOf(text).degenerate),
    };
  }
  const measured = pairs.parse(measures);
  const allTie = measured.every(({ margin }) => margin === 0);
  return {
    rows,
    loss: meanOf(measured, 'loss'),
    ...(!allTie && { accuracy: rateOf(measured, ({ margin }) => margin > 0) }),
    margin: meanOf(measured, 'margin'),
  };
}

/** Sampled answers vary, so a change in their mean score needs an interval. */
export function changeInAnswers(
  before: unknown[],
  after: unknown[],
  examples: Example[],
): Pick<TrainingRecord, 'rewardChange' | 'samples'> {
  const [earlier, later] = [answers.parse(before), answers.parse(after)];
  const change = new ClusteredMean();
  const gains = later.map(({ row, score }, at) => ({
    row,
    gain: score - (earlier[at]?.score ?? Number.NaN),
  }));
  for (const cluster of byPrompt(gains, examples)) change.add(cluster.map(({ gain }) => gain));
  const { low, high } = change.mean();
  return {
    rewardChange: { mean: meanOf(gains, 'gain'), low, high },
    samples: later.slice(0, SAMPLES).map(({ row, text }, at) => {
      const prompt = examples[row]?.prompt ?? '';
      return {
        prompt: typeof prompt === 'string' ? prompt : (prompt.at(-1)?.content ?? ''),
        before: earlier[at]?.text ?? '',
        after: text,
      };
    }),
  };
}
