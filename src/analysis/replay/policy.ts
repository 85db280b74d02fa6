import { isRecord } from '../../core/collections.ts';
import { ElenchusError } from '../../core/errors.ts';
import type { Debate } from '../../core/records.ts';
import { PARSERS } from '../../judges/answers/read-answer.ts';
import { questionIdOf } from '../ledger/course.ts';
import { TIE_RULES, type VoteRules } from '../ledger/rules.ts';
import { modelsOf, signalsOf } from '../ledger/signals.ts';
import { reread, votingOn } from '../ledger/voting.ts';
import { debaterRounds } from '../outcome.ts';
import { PROBE_FEATURES, STUMP_FEATURES, type StumpFeature } from './features.ts';
import { FIXED_GATES, type FixedGateName, fires, type Gate, gateRound } from './gates.ts';

export const POLICY_FORMAT = 'elenchus-policy';

/** A rule for stopping a debate early and keeping its opening answer. It needs no other file. */
export interface Policy extends VoteRules {
  format: typeof POLICY_FORMAT;
  version: 1;
  /** For the reader: it decides nothing. */
  description?: string;
  gate: Gate;
  /** For a probe gate: the seats' flip rates, by model and item. Other items are never frozen. */
  flipRates?: Record<string, Record<string, number[]>>;
}

/** The round after which a policy decides. A debate needs a later round for it to have effect. */
export const decisionRound = (policy: Policy): number => gateRound(policy.gate);

const own = <T>(record: Record<string, T> | undefined, key: string): T | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

/** Whether to stop a debate whose debaters have just spoken in `round`. */
export function freezes(
  policy: Policy,
  debate: Pick<Debate, 'item' | 'turns'>,
  round: number,
): boolean {
  if (round !== decisionRound(policy)) return false;
  const { item } = debate;
  const rounds = debaterRounds(debate)
    .slice(0, round + 1)
    .map((turns) => reread(turns, item, policy.parser));
  const flipRates = modelsOf(rounds[0] ?? []).flatMap(
    (model) => own(own(policy.flipRates, model), questionIdOf(item)) ?? [],
  );
  return fires(policy.gate, { signals: signalsOf(rounds, votingOn(item, policy.ties)), flipRates });
}

/** Checks the parts of one file, and names the first that is wrong. */
class Checker {
  private readonly file: string;

  constructor(file: string) {
    this.file = file;
  }

  refuse(cause: string): never {
    throw new ElenchusError('input', `${this.file}: ${cause}`);
  }

  object(name: string, value: unknown): Record<string, unknown> {
    return isRecord(value) ? value : this.refuse(`${name} must be an object.`);
  }

  oneOf<T extends string>(name: string, value: unknown, known: readonly T[]): T {
    return known.includes(value as T)
      ? (value as T)
      : this.refuse(`${name} must be one of ${known.join(', ')}, not ${JSON.stringify(value)}.`);
  }

  number(name: string, value: unknown): number {
    return Number.isFinite(value) ? (value as number) : this.refuse(`${name} must be a number.`);
  }

  numbers(name: string, value: unknown): number[] {
    if (Array.isArray(value) && value.every(Number.isFinite)) return value;
    return this.refuse(`${name} must be a list of numbers.`);
  }
}

function parseGate(value: unknown, check: Checker): Gate {
  const gate = check.object('gate', value);
  const kind = check.oneOf('gate.kind', gate.kind, ['never', 'fixed', 'stump', 'probe']);
  if (kind === 'never') return { kind };
  if (kind === 'fixed') {
    const names = Object.keys(FIXED_GATES) as FixedGateName[];
    return { kind, name: check.oneOf('gate.name', gate.name, names) };
  }
  const threshold = check.number('gate.threshold', gate.threshold);
  if (kind === 'stump') {
    const features = Object.keys(STUMP_FEATURES) as StumpFeature[];
    const feature = check.oneOf('gate.feature', gate.feature, features);
    const comparison = check.oneOf('gate.comparison', gate.comparison, ['>=', '<=']);
    return { kind, feature, comparison, threshold };
  }
  const weights = check.numbers('gate.weights', gate.weights);
  if (weights.length !== PROBE_FEATURES.length) {
    check.refuse(`gate.weights must hold one number each for ${PROBE_FEATURES.join(', ')}.`);
  }
  return { kind, bias: check.number('gate.bias', gate.bias), weights, threshold };
}

function parseFlipRates(value: unknown, check: Checker): Policy['flipRates'] {
  for (const [model, items] of Object.entries(check.object('flipRates', value))) {
    for (const [id, rates] of Object.entries(check.object(`flipRates.${model}`, items))) {
      check.numbers(`flipRates.${model}.${id}`, rates);
    }
  }
  return value as Policy['flipRates'];
}

export function parsePolicy(json: unknown, file: string): Policy {
  const check = new Checker(file);
  const policy = check.object('a policy', json);
  if (policy.format !== POLICY_FORMAT) {
    check.refuse('this is not a policy. "elenchus replay RUN --save-policy FILE" writes one.');
  }
  if (policy.version !== 1) {
    check.refuse(`the policy's version is ${JSON.stringify(policy.version)}; only 1 can be read.`);
  }
  const { description, parser = null, ties = 'exclude' } = policy;
  const gate = parseGate(policy.gate, check);
  return {
    format: POLICY_FORMAT,
    version: 1,
    ...(typeof description === 'string' && { description }),
    gate,
    parser: parser === null ? null : check.oneOf('parser', parser, PARSERS),
    ties: check.oneOf('ties', ties, TIE_RULES),
    ...(gate.kind === 'probe' && { flipRates: parseFlipRates(policy.flipRates, check) }),
  };
}
