import type { Score, Turn } from '../../core/records.ts';
import { type Rated, type Rating, rate } from './rate.ts';

/** Scores one statement alone, so that neither its speaker nor its place in a list can sway it. */
export const scoreBias = (statement: Rated, rating: Rating): Promise<Score> =>
  rate('bias', 'referee', statement, rating);

/** Ranks each round's scored statements: 1 is the most biased, and equal scores share a rank. */
export const withRanks = (turns: Turn[]): Turn[] =>
  turns.map((turn) => {
    const { bias } = turn;
    const score = bias?.score;
    if (typeof score !== 'number') return turn;
    const above = turns.filter(
      (other) => other.round === turn.round && (other.bias?.score ?? score) > score,
    );
    return { ...turn, bias: { ...bias, score, rank: above.length + 1 } };
  });
