import type { Rate } from '../../core/records.ts';

export { dollars, whole } from '../../core/amounts.ts';

export const percent = (fraction: number | null): string =>
  fraction === null ? '-' : `${(fraction * 100).toFixed(1)}%`;

export const interval = ({ low, high }: Pick<Rate, 'low' | 'high'>): string =>
  low === null ? '-' : `${percent(low)} to ${percent(high)}`;

export const fraction = ({ count, total }: Rate): string => `${count}/${total}`;

/** A rate in one cell, for a table with several to a row. */
export const shortRate = (rate: Rate): string =>
  rate.total === 0 ? '-' : `${percent(rate.rate)} (${fraction(rate)})`;

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
