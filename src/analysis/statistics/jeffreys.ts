import type { Interval } from '../../core/records.ts';
import { betaQuantile } from './beta.ts';

/** The 95% Jeffreys interval, not clamped at a count of 0 or of the total. */
export function jeffreysInterval(count: number, total: number): Interval {
  if (total === 0) return { low: null, high: null };
  const [a, b] = [count + 0.5, total - count + 0.5];
  return { low: betaQuantile(0.025, a, b), high: betaQuantile(0.975, a, b) };
}
