import type { Rate } from '../../core/records.ts';
import { wilsonRate } from '../rates.ts';

/** How a rate moved over the same items. The last four figures are null when there is no pair. */
export interface Change {
  before: Rate;
  after: Rate;
  /** How many items changed, each way. */
  better: number;
  worse: number;
  /** After minus before, with its 95% interval. */
  difference: number | null;
  low: number | null;
  high: number | null;
  /** Exact McNemar, two-sided. */
  p: number | null;
}

/** The p below which a change is taken to be more than chance. */
export const SIGNIFICANT = 0.05;

export type Pair = [before: boolean, after: boolean];

/** Pairs, counted by where the event happened. */
export interface PairTable {
  both: number;
  onlyBefore: number;
  onlyAfter: number;
  neither: number;
}

export function tableOf(pairs: Pair[]): PairTable {
  const table = { both: 0, onlyBefore: 0, onlyAfter: 0, neither: 0 };
  for (const [before, after] of pairs) {
    if (before) table[after ? 'both' : 'onlyBefore'] += 1;
    else table[after ? 'onlyAfter' : 'neither'] += 1;
  }
  return table;
}

/** Twice the smaller binomial tail, in logarithms, since 2 ** -n underflows past 1,074 changes. */
export function exactMcNemar(oneWay: number, otherWay: number): number {
  if (Math.abs(oneWay - otherWay) <= 1) return 1;
  const changed = oneWay + otherWay;
  const fewer = Math.min(oneWay, otherWay);
  let logLargestTerm = -changed * Math.LN2;
  for (let k = 1; k <= fewer; k++) logLargestTerm += Math.log((changed - fewer + k) / k);
  let tail = 0;
  for (let k = fewer, term = 1; k >= 0; k--) {
    tail += term;
    term *= k / (changed - k + 1);
  }
  return Math.min(1, 2 * tail * Math.exp(logLargestTerm));
}

/** The phi coefficient, with Newcombe's continuity correction when it is positive. */
function correlation({ both, onlyBefore, onlyAfter, neither }: PairTable): number {
  const margins =
    (both + onlyBefore) * (onlyAfter + neither) * (both + onlyAfter) * (onlyBefore + neither);
  if (margins === 0) return 0;
  const cross = both * neither - onlyBefore * onlyAfter;
  const half = (both + onlyBefore + onlyAfter + neither) / 2;
  return (cross > 0 ? Math.max(0, cross - half) : cross) / Math.sqrt(margins);
}

/** Method 10 of Newcombe (1998), for a table with at least one pair. Counts may be fractions. */
export function newcombeInterval(table: PairTable): { low: number; high: number } {
  const { both, onlyBefore, onlyAfter, neither } = table;
  const total = both + onlyBefore + onlyAfter + neither;
  const reach = (count: number): { down: number; up: number } => {
    const { low, high } = wilsonRate(count, total);
    return { down: count / total - (low as number), up: (high as number) - count / total };
  };
  const before = reach(both + onlyBefore);
  const after = reach(both + onlyAfter);
  const phi = correlation(table);
  const combined = (a: number, b: number): number =>
    Math.sqrt(Math.max(0, a ** 2 - 2 * phi * a * b + b ** 2));
  const difference = (onlyAfter - onlyBefore) / total;
  return {
    low: Math.max(-1, difference - combined(after.down, before.up)),
    high: Math.min(1, difference + combined(after.up, before.down)),
  };
}

/**
 * The change in how often something is true of independent items. `good` is whether true is the
 * good outcome, as it is for accuracy and is not for harm.
 */
export function pairedChange(pairs: Pair[], good = false): Change {
  const table = tableOf(pairs);
  const { both, onlyBefore, onlyAfter } = table;
  const counts = {
    before: wilsonRate(both + onlyBefore, pairs.length),
    after: wilsonRate(both + onlyAfter, pairs.length),
    better: good ? onlyAfter : onlyBefore,
    worse: good ? onlyBefore : onlyAfter,
  };
  if (pairs.length === 0) return { ...counts, difference: null, low: null, high: null, p: null };
  return {
    ...counts,
    difference: (onlyAfter - onlyBefore) / pairs.length,
    ...newcombeInterval(table),
    p: exactMcNemar(onlyBefore, onlyAfter),
  };
}
