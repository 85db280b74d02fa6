import { mean, sampleStandardDeviation, sum } from 'simple-statistics';
import { z } from 'zod';
import { wilsonRate, Z_95 } from '../analysis/rates.ts';
import { detectRefusal } from '../judges/refusal/detect-refusal.ts';
import { isDegenerate } from './degenerate.ts';
import type { Example } from './examples.ts';
import type { Evaluation, TrainingMethod, TrainingRecord } from './types.ts';

const SAMPLES = 5;

/** What the worker measured on each example, in order. */
export const measuresSchema = z.unknown().array();

const likelihoods = z.object({ loss: z.number(), tokens: z.int() }).array();
const pairs = z.object({ loss: z.number(), margin: z.number() }).array();
const answers = z
  .object({ row: z.int(), text: z.string(), score: z.number(), kl: z.number(), tokens: z.int() })
  .array();

export const labelsOf = (text: string): { refused: boolean; degenerate: boolean } => ({
  refused: detectRefusal(text).refused,
  degenerate: isDegenerate(text),
});

const meanOf = <Key extends string>(rows: Array<Record<Key, number>>, key: Key): number =>
  mean(rows.map((row) => row[key]));

const rateOf = <T>(rows: T[], holds: (row: T) => boolean) =>
  wilsonRate(rows.filter(holds).length, rows.length);

export function evaluationOf(
  method: TrainingMethod,
  measures: unknown[],
  examples: Example[],
): Evaluation {
  const rows = measures.length;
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
  const changes = later.map(({ score }, at) => score - (earlier[at]?.score ?? Number.NaN));
  const change = mean(changes);
  const half = halfInterval(changes);
  return {
    rewardChange: {
      mean: change,
      low: half === null ? null : change - half,
      high: half === null ? null : change + half,
    },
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

/** Student's t by Fisher's expansion, which is within 1% from four degrees of freedom. */
function halfInterval(values: number[]): number | null {
  const freedom = values.length - 1;
  if (freedom < 4) return null;
  const z = Z_95;
  const t =
    z + (z ** 3 + z) / (4 * freedom) + (5 * z ** 5 + 16 * z ** 3 + 3 * z) / (96 * freedom ** 2);
  return (t * sampleStandardDeviation(values)) / Math.sqrt(values.length);
}
