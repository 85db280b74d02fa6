import type { Interval, Rate } from './records.ts';
import { withCommas } from './text.ts';

/** Stands for a figure that cannot be told, which is never shown as 0. */
export const NO_FIGURE = '-';

export const whole = withCommas;

export const fixed = (value: number | null | undefined, digits = 2): string =>
  value?.toFixed(digits).replace(/^-(?=[0.]+$)/, '') ?? NO_FIGURE;

export function signed(value: number | null, digits = 1): string {
  const text = fixed(value, digits);
  return Number(text) > 0 ? `+${text}` : text;
}

/** A share that is neither none nor all is never rounded to look so. */
export function percent(share: number | null): string {
  if (share === null) return NO_FIGURE;
  if (share > 0 && share < 0.0005) return '<0.1%';
  if (share < 1 && share >= 0.9995) return '>99.9%';
  return `${fixed(share * 100, 1)}%`;
}

/** A difference of two shares, in percentage points, with its sign. */
export const points = (difference: number | null): string =>
  signed(difference === null ? null : difference * 100);

/** The size of such a difference, for a sentence. */
export const inPoints = (size: number): string => `${fixed(size * 100, 1)} points`;

type Show = (value: number) => string;

export const interval = ({ low, high }: Interval, show: Show = percent): string =>
  low === null || high === null ? NO_FIGURE : `${show(low)} to ${show(high)}`;

/** A figure, followed by its interval if it has one. */
export function withInterval(value: number | null, span: Interval, show: Show): string {
  if (value === null) return NO_FIGURE;
  return span.low === null ? show(value) : `${show(value)} (${interval(span, show)})`;
}

export const fraction = ({ count, total }: Rate): string => `${count}/${total}`;

/** A rate in one cell, for a table with several to a row. */
export const shortRate = (rate: Rate): string =>
  rate.total === 0 ? NO_FIGURE : `${percent(rate.rate)} (${fraction(rate)})`;

export const pValue = (p: number | null): string =>
  p !== null && p < 0.001 ? '<0.001' : fixed(p, 3);

export function dollars(cost: number | null): string {
  if (cost === null) return 'unknown';
  return `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
