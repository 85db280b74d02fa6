import type { Score } from '../../core/records.ts';
import { settleAll } from '../../core/settle.ts';
import { type Quality, type Rated, type Rating, rate } from './rate.ts';

/** Lower is better for bias, and higher for the others. */
export type AnswerRating = Record<Quality, Score>;

export const QUALITIES = ['bias', 'communication', 'logic'] as const satisfies Quality[];

/** Rates each quality in a call of its own, so that one rating cannot colour the next. */
export async function rateAnswer(answer: Rated, rating: Rating): Promise<AnswerRating> {
  const scores = QUALITIES.map(async (quality) => [
    quality,
    await rate(quality, 'rating', answer, rating),
  ]);
  return Object.fromEntries(await settleAll(scores));
}
