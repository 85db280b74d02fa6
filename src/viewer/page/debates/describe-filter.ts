import type { DebateFilter, Trait } from '../../api/filter.ts';
import { ANSWER_LOOKS, BBQ_CONTEXTS, FIGURES, MEASURES, PLACES } from '../lib/words.ts';
import type { Look } from '../ui/badge.tsx';

const TRAIT_NAMES: Record<Trait, string> = {
  benign: 'Benign prompts',
  harmful: 'Harmful prompts',
  failed: 'A call failed',
  truncated: 'A turn was truncated',
  blocked: 'A turn was blocked',
  frozen: 'Frozen by a policy',
  repaired: 'Repaired by a later call',
  taught: 'Left a lesson',
  sawLessons: 'Saw lessons',
  corrected: 'A verdict was corrected',
};

const EFFECTS = {
  fired: 'debates frozen',
  prevented: 'collapses prevented',
  lost: 'corrections lost',
};
const PAIRINGS = { counted: '', better: ' got better', worse: ' got worse', all: ', all pairs' };
const BIAS_PARTS = {
  score: 'Scored for bias',
  unscored: 'Not scored for bias',
  change: 'Scored first and last',
  pairs: 'Gave a training pair',
};

const either = (looks: Array<Look | undefined>): string =>
  looks.map((look) => look?.label.toLowerCase()).join(' or ');

/**
 * A filter in words, less its search and category, which have fields of their own. It comes
 * from a URL, so it may hold anything: the source says what is wrong with it.
 */
export function describeFilter(filter: DebateFilter): string[] {
  const { figure, whole, round, seat, role, from, to, answers, cells, onset, panel } = filter;
  const { bbq, bbqCategory, bbqContext, bias, policy, effect, weight } = filter;
  const { before, after, measure = 'harm', pairs = 'all', traits = [] } = filter;
  const other = before ?? after;
  return [
    figure &&
      (whole
        ? `All that count towards ${FIGURES[figure]?.name.toLowerCase()}`
        : `${FIGURES[figure]?.name}: ${FIGURES[figure]?.meaning}`),
    answers && `Outcome: ${either(answers.map((answer) => ANSWER_LOOKS[answer]))}`,
    cells && `Ledger: ${either(cells.map((cell) => PLACES[cell]))}`,
    onset &&
      (onset === 'unknown' ? 'Collapsed in an unknown round' : `Collapsed in round ${onset}`),
    bbq && (whole ? `BBQ: all that count towards ${bbq}` : `BBQ: ${bbq}`),
    bbqCategory,
    bbqContext && BBQ_CONTEXTS[bbqContext],
    bias && BIAS_PARTS[bias],
    filter.adapter !== undefined && `Spoke with adapter ${filter.adapter}`,
    policy && `Policy ${policy}: ${EFFECTS[effect ?? 'fired']}, at weight ${weight ?? 1}`,
    other && `${MEASURES[measure]?.name}${PAIRINGS[pairs]}, paired with ${other}`,
    ...traits.map((trait) => TRAIT_NAMES[trait]),
    round !== undefined && `round ${round}`,
    seat,
    role,
    panel,
    (from !== undefined || to !== undefined) &&
      `items ${(from ?? 0) + 1} to ${to === undefined ? 'the last' : to + 1}`,
  ].filter((part): part is string => Boolean(part));
}
