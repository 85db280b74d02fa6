import type { Measure } from '../../../analysis/compare/item-outcome.ts';
import type { Pairing } from '../../api/filter.ts';
import { debatesHref } from '../lib/links.ts';

export interface RunPair {
  before: string;
  after: string;
}

/** The debates behind one side of a paired figure. */
export function pairHref(
  { before, after }: RunPair,
  measure: Measure,
  side: 'before' | 'after',
  pairs: Pairing = 'counted',
): string {
  return side === 'after'
    ? debatesHref(after, { before, measure, pairs })
    : debatesHref(before, { after, measure, pairs });
}
