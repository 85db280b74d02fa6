import { seededRandom } from '../../core/random.ts';
import type { Interval, Rate } from '../../core/records.ts';
import { intervalIfAllAlike, type Range } from '../means.ts';
import { wilsonRate } from '../rates.ts';
import { indexKeys, percentileInterval, resampleClusters } from '../statistics/bootstrap.ts';
import { type Case, effectOf } from './cases.ts';
import {
  describeGate,
  FIXED_GATES,
  type FixedGateName,
  fires,
  type Gate,
  gateRound,
} from './gates.ts';
import {
  type Rule,
  type Splitting,
  type Trained,
  trainHeldOut,
  type Validation,
} from './held-out.ts';
import { probeLearner } from './probe-gate.ts';
import { stumpLearner } from './stump.ts';
import {
  addEffect,
  type Effects,
  noEffects,
  type Utility,
  utilityOf,
  type Weights,
  worthOf,
} from './utility.ts';

const DRAWS = 2000;

export const POLICY_NAMES = [...Object.keys(FIXED_GATES), 'stump', 'probe-gate', 'probe-revote'];

export interface PolicyResult extends Effects, Utility, Interval {
  name: string;
  /** For a trained policy, these two come from all the debates; its figures are held out. */
  gate: Gate;
  description: string;
  validation: Validation;
  /** It may vote again on replies that were written without it, so no live run would match. */
  approximate: boolean;
  /** What a live run would give. These two count the debates that the rules leave out, too. */
  accuracy: Rate;
  callsSaved: number;
}

export interface ReplaySettings extends Splitting {
  weights: Weights;
  /** Told of each included case on which a policy fires, by its index. */
  onFired?(policy: string, row: number, effect: number): void;
}

function trainedPolicies(cases: Case[], settings: ReplaySettings): Map<string, Trained> {
  const policies = new Map<string, Trained>();
  for (const name of Object.keys(FIXED_GATES) as FixedGateName[]) {
    const rule: Rule = { gate: { kind: 'fixed', name }, action: 'freeze' };
    policies.set(name, { validation: 'fixed', rule, ruleFor: () => rule });
  }
  const { weights } = settings;
  policies.set('stump', trainHeldOut(cases, stumpLearner(cases, weights), settings));
  const screened = cases.filter(({ flipRates }) => flipRates.length > 0);
  if (screened.length === 0) return policies;
  const freezing = probeLearner(screened, weights, ['freeze']);
  const either = probeLearner(screened, weights, ['freeze', 'revote']);
  return policies
    .set('probe-gate', trainHeldOut(screened, freezing, settings))
    .set('probe-revote', trainHeldOut(screened, either, settings));
}

interface Applied {
  total: Effects;
  /** The effect on each case; 0 for one that is not included. */
  effects: Int8Array;
  right: number;
  callsSaved: number;
}

function apply(
  [name, { ruleFor }]: [string, Trained],
  cases: Case[],
  { onFired }: ReplaySettings,
): Applied {
  const effects = new Int8Array(cases.length);
  const applied: Applied = { total: noEffects(), effects, right: 0, callsSaved: 0 };
  cases.forEach((debate, row) => {
    const rule = ruleFor(debate);
    applied.right += Number(debate.endedRight);
    if (!rule || !fires(rule.gate, debate)) return;
    const effect = effectOf(debate, rule.action);
    applied.right += effect;
    if (rule.action === 'freeze') applied.callsSaved += debate.turnsAfter[gateRound(rule.gate)];
    if (!debate.included) return;
    addEffect(applied.total, effect);
    effects[row] = effect;
    onFired?.(name, row, effect);
  });
  return applied;
}

/** Draws questions, each with all of its debates, so that repeats do not narrow an interval. */
function intervalsOf(applied: Applied[], cases: Case[], settings: ReplaySettings): Interval[] {
  const rows = [...cases.keys()].filter((row) => cases[row]?.included);
  const { indexes, count } = indexKeys(rows.map((row) => cases[row]?.question));
  if (count < 2) return applied.map(() => ({ low: null, high: null }));
  // A cluster holds each policy's worth, and then its number of debates.
  const size = applied.length;
  const clusters = Array.from({ length: count }, () => new Array<number>(size + 1).fill(0));
  rows.forEach((row, at) => {
    const cluster = clusters[indexes[at] as number] as number[];
    (cluster[size] as number) += 1;
    applied.forEach(({ effects }, policy) => {
      const changes = { prevented: Number(effects[row] === 1), lost: Number(effects[row] === -1) };
      (cluster[policy] as number) += worthOf(changes, settings.weights);
    });
  });

  const draws = applied.map((): number[] => []);
  const random = seededRandom('replay-bootstrap', settings.seed);
  resampleClusters(clusters, DRAWS, random, (distinct, counts) => {
    const sums = new Float64Array(size + 1);
    for (let kind = 0; kind < distinct.length; kind++) {
      const [cluster, times] = [distinct[kind] as number[], counts[kind] as number];
      for (let at = 0; at <= size; at++) (sums[at] as number) += times * (cluster[at] as number);
    }
    for (const [policy, values] of draws.entries()) {
      values.push((100 * (sums[policy] as number)) / (sums[size] as number));
    }
  });
  const range: Range = [-100 * settings.weights.correction, 100 * settings.weights.collapse];
  return draws.map((values) => {
    const [first = 0] = values;
    const isFlat = values.every((value) => Math.abs(value - first) < 1e-9);
    return isFlat ? intervalIfAllAlike(first, count, range) : percentileInterval(values);
  });
}

/** What each policy would have done to the debates. At least one case must be included. */
export function replayPolicies(cases: Case[], settings: ReplaySettings): PolicyResult[] {
  const policies = [...trainedPolicies(cases, settings)];
  const applied = policies.map((policy) => apply(policy, cases, settings));
  const intervals = intervalsOf(applied, cases, settings);
  const included = cases.filter((debate) => debate.included).length;
  return policies.map(([name, { rule, validation }], at) => {
    const { total, right, callsSaved } = applied[at] as Applied;
    const description = describeGate(rule.gate);
    return {
      name,
      ...total,
      ...utilityOf(total, included, settings.weights),
      ...(intervals[at] as Interval),
      accuracy: wilsonRate(right, cases.length),
      callsSaved,
      validation,
      approximate: name === 'probe-revote',
      gate: rule.gate,
      description:
        rule.action === 'freeze'
          ? description
          : description.replace(/^freeze after round \d/, 'hold the stable seats and vote again'),
    };
  });
}
