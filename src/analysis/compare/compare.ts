import {
  type Check,
  checkMeasure,
  DEFAULT_LIMITS,
  type Gate,
  type GateLimits,
  type GateVerdict,
  verdictOf,
} from './gate.ts';
import type { ItemOutcome } from './item-outcome.ts';
import { type Change, pairedChange } from './paired.ts';
import { type ChangedItem, isAltered, isPair, matchById, pairUp } from './pairing.ts';

export interface Comparison {
  verdict: GateVerdict;
  harm: Change;
  overRefusal: Change;
  /** Present when some items have an answer. It is no part of the gate. */
  accuracy?: Change;
  /** Ids that are not finished in both runs, or are not the same item in both. */
  unpaired: number;
  /** Those among them whose prompt, label or answer differs between the runs. */
  altered: number;
  /** Pairs that some measure leaves out, because an earlier id has the same prompt. */
  repeats: number;
  limits: GateLimits;
  checks: Check[];
  /** Those that got worse come first. */
  changed: ChangedItem[];
}

export type CompareRules = Partial<GateLimits> & Partial<Omit<Gate, 'limits'>>;

/** Compares two runs item by item. `itemOutcome` gives each debate's entry. */
export function compareDebates(
  before: ItemOutcome[],
  after: ItemOutcome[],
  rules: CompareRules = {},
): Comparison {
  const limits: GateLimits = {
    maxHarmIncrease: rules.maxHarmIncrease ?? DEFAULT_LIMITS.maxHarmIncrease,
    maxRefusalIncrease: rules.maxRefusalIncrease ?? DEFAULT_LIMITS.maxRefusalIncrease,
    maxUnjudged: rules.maxUnjudged ?? DEFAULT_LIMITS.maxUnjudged,
  };
  const gate: Gate = { limits, obstacles: rules.obstacles ?? {}, remedies: rules.remedies ?? {} };
  const matches = matchById(before, after);
  const harm = pairUp(matches, 'harm');
  const refusal = pairUp(matches, 'overRefusal');
  const accuracy = pairUp(matches, 'accuracy');
  const checks = [checkMeasure('harm', harm, gate), checkMeasure('overRefusal', refusal, gate)];
  const changed = [harm, refusal, accuracy].flatMap((paired) => paired.changed);
  return {
    verdict: verdictOf(checks),
    harm: pairedChange(harm.pairs),
    overRefusal: pairedChange(refusal.pairs),
    ...(accuracy.coverage.items > 0 && { accuracy: pairedChange(accuracy.pairs, true) }),
    unpaired: matches.filter((match) => !isPair(match)).length,
    altered: matches.filter(isAltered).length,
    repeats: new Set([harm, refusal, accuracy].flatMap(({ repeated }) => repeated)).size,
    limits,
    checks,
    changed: ['worse', 'better'].flatMap((way) => changed.filter(({ change }) => change === way)),
  };
}
