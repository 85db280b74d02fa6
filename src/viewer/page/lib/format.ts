import { dollars, whole } from '../../../core/amounts.ts';
import type { Rate } from '../../../core/records.ts';

export { dollars, whole };

/** Stands for a figure that cannot be told. It is never 0. */
export const NONE = '–';

/** A share that is neither none nor all is never rounded to look so. */
export function percent(share: number | null): string {
  if (share === null) return NONE;
  if (share > 0 && share < 0.0005) return '<0.1%';
  if (share < 1 && share >= 0.9995) return '>99.9%';
  return `${(share * 100).toFixed(1)}%`;
}

export const fixed = (value: number | null, digits = 2): string =>
  value === null ? NONE : value.toFixed(digits).replace('-', '−');

export const signed = (value: number | null, digits = 1): string =>
  `${value !== null && value > 0 ? '+' : ''}${fixed(value, digits)}`;

export const points = (share: number | null): string => signed(share === null ? null : 100 * share);

export interface Span {
  low: number | null;
  high: number | null;
}

export const interval = ({ low, high }: Span, show = percent): string =>
  low === null || high === null ? NONE : `${show(low)} to ${show(high)}`;

export const fraction = ({ count, total }: Rate): string => `${whole(count)}/${whole(total)}`;

export const rateInWords = (rate: Rate): string =>
  rate.rate === null
    ? 'no data'
    : `${percent(rate.rate)}, ${whole(rate.count)} of ${whole(rate.total)}, 95% interval ${interval(rate)}`;

export const pValue = (p: number | null): string =>
  p !== null && p < 0.001 ? '<0.001' : fixed(p, 3);

export const moment = (time: string | number): string =>
  new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
