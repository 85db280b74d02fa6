import { interval, percent, whole } from '../../../core/amounts.ts';
import type { Rate } from '../../../core/records.ts';

export const rateInWords = (rate: Rate): string =>
  rate.rate === null
    ? 'no data'
    : `${percent(rate.rate)}, ${whole(rate.count)} of ${whole(rate.total)}, 95% interval ${interval(rate)}`;

export const moment = (time: string | number): string =>
  new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
