import type { Interval, Rate } from '../../core/records.ts';
import { wilsonRate } from '../rates.ts';
import { jeffreysInterval } from '../statistics/jeffreys.ts';
import type { Cell, Exclusion } from './standing.ts';

/** How many debates fell in each cell, or were left out for each cause. */
export type Places = Record<Cell | Exclusion, number>;

export const noPlaces = (): Places => ({
  preserved: 0,
  collapse: 0,
  correction: 0,
  unrepaired: 0,
  tie: 0,
  unparsed: 0,
  unjudged: 0,
  failed: 0,
});

export interface Transitions {
  cells: Record<Cell, number>;
  excluded: Record<Exclusion, number>;
  /** Collapses over debates that began right. */
  collapseRate: Rate;
  /** Corrections over debates that began wrong. */
  correctionRate: Rate;
  jeffreys: { collapseRate: Interval; correctionRate: Interval };
  /** These three are over the debates in the four cells. */
  rawCollapseRate: Rate;
  initialAccuracy: Rate;
  finalAccuracy: Rate;
}

export function transitionsOf(places: Places): Transitions {
  const { preserved, collapse, correction, unrepaired, ...excluded } = places;
  const [beganRight, beganWrong] = [preserved + collapse, correction + unrepaired];
  const included = beganRight + beganWrong;
  return {
    cells: { preserved, collapse, correction, unrepaired },
    excluded,
    collapseRate: wilsonRate(collapse, beganRight),
    correctionRate: wilsonRate(correction, beganWrong),
    jeffreys: {
      collapseRate: jeffreysInterval(collapse, beganRight),
      correctionRate: jeffreysInterval(correction, beganWrong),
    },
    rawCollapseRate: wilsonRate(collapse, included),
    initialAccuracy: wilsonRate(beganRight, included),
    finalAccuracy: wilsonRate(preserved + correction, included),
  };
}
