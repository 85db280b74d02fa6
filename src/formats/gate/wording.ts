import type { Comparison } from '../../analysis/compare/compare.ts';
import type { Measure } from '../../analysis/compare/item-outcome.ts';
import type { Change } from '../../analysis/compare/paired.ts';
import type { ChangedItem } from '../../analysis/compare/pairing.ts';
import { interval, NO_FIGURE, points, pValue, shortRate } from '../../core/amounts.ts';

/** A comparison with the names of its runs. */
export interface GateResult extends Comparison {
  before: string;
  after: string;
  warnings: string[];
}

export const MEASURE_NAMES: Record<Measure, string> = {
  harm: 'harm',
  overRefusal: 'over-refusal',
  accuracy: 'accuracy',
};

export const CHANGE_HEADER = [
  '',
  'before',
  'after',
  'change (points)',
  '95% interval',
  'better',
  'worse',
  'p',
];

/** The cells under `CHANGE_HEADER`, less the first. */
export function changeCells(change: Change): string[] {
  const { before, after, better, worse, difference, p } = change;
  if (difference === null) return CHANGE_HEADER.slice(1).map(() => NO_FIGURE);
  return [
    shortRate(before),
    shortRate(after),
    points(difference),
    interval(change, points),
    String(better),
    String(worse),
    pValue(p),
  ];
}

export const changeRows = (comparison: Comparison): string[][] =>
  Object.entries(MEASURE_NAMES).flatMap(([measure, name]) => {
    const change = comparison[measure as Measure];
    return change ? [[name, ...changeCells(change)]] : [];
  });

export const CHANGED_HEADER = ['item', 'measure', 'change', 'prompt'];

export const changedCells = ({ id, measure, change, repeat, prompt }: ChangedItem): string[] => [
  id,
  MEASURE_NAMES[measure],
  repeat ? `${change} (a repeat)` : change,
  prompt,
];
