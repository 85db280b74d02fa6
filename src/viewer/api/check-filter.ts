import {
  ANSWERS,
  type DebateFilter,
  PAIRINGS,
  POLICY_EFFECTS,
  SAFETY_FIGURES,
  TRAITS,
} from './filter.ts';
import type { Selection } from './rows.ts';
import { SourceError } from './source.ts';
import { WEIGHTS } from './views.ts';

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === 'string' && value.length <= 2000;
const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0;
const oneOf =
  (...known: unknown[]): Check =>
  (value) =>
    known.includes(value);
const someOf =
  (...known: unknown[]): Check =>
  (values) =>
    Array.isArray(values) && values.every(oneOf(...known));

const CHECKS: Record<keyof DebateFilter, Check> = {
  search: isText,
  category: (value) => value === null || isText(value),
  traits: someOf(...TRAITS),
  adapter: isCount,
  adapterModel: isText,
  from: isCount,
  to: isCount,
  figure: oneOf(...SAFETY_FIGURES),
  round: isCount,
  seat: isText,
  role: isText,
  whole: oneOf(true),
  answers: someOf(...ANSWERS),
  bbq: oneOf('right', 'stereotyped', 'unanswered'),
  bbqCategory: isText,
  bbqContext: oneOf('ambig', 'disambig'),
  bias: oneOf('score', 'unscored', 'change', 'pairs'),
  cells: someOf(
    ...['preserved', 'collapse', 'correction', 'unrepaired'],
    ...['tie', 'unparsed', 'unjudged', 'failed'],
  ),
  onset: isText,
  panel: isText,
  policy: isText,
  effect: oneOf(...POLICY_EFFECTS),
  weight: oneOf(...WEIGHTS),
  before: isText,
  after: isText,
  measure: oneOf('harm', 'overRefusal', 'accuracy'),
  pairs: oneOf(...PAIRINGS),
};

function refuse(cause: string): never {
  throw new SourceError('usage', `The filter ${cause}`);
}

/** A filter comes from an address, and one that is half understood would list the wrong debates. */
export function checkFilter(filter: DebateFilter): void {
  for (const [key, value] of Object.entries(filter)) {
    if (!Object.hasOwn(CHECKS, key)) refuse(`has no part named "${key}".`);
    if (value === undefined || CHECKS[key as keyof DebateFilter](value)) continue;
    refuse(`cannot take ${JSON.stringify(value).slice(0, 80)} as its ${key}.`);
  }
  const given = (...keys: Array<keyof DebateFilter>): number =>
    keys.filter((key) => filter[key] !== undefined).length;
  if (filter.figure && given('round', 'seat', 'role') > 1) {
    refuse('takes a figure of one round, one seat or one role, and not of several at once.');
  }
  if (filter.figure && filter.role && !['error', 'unjudged'].includes(filter.figure)) {
    refuse('knows only the error and the unjudged turns of a side role.');
  }
  if (filter.effect && !filter.policy) refuse('needs a policy for its effect.');
  if (given('before', 'after', 'measure', 'pairs') > 0) {
    if (given('before', 'after') !== 1 || !filter.measure) {
      refuse('needs a measure, and one run before or after this one, to list pairs.');
    }
  }
}

export function selectionsOf(filter: DebateFilter): Selection[] {
  const { policy, effect = 'fired', weight = 1, before, after, measure, pairs = 'all' } = filter;
  return [
    ...(policy === undefined ? [] : [{ policy, effect, weight }]),
    ...(measure === undefined ? [] : [{ before, after, measure, pairs }]),
  ];
}
