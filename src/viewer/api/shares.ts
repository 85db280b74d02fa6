import type { OutcomeRule } from '../../analysis/outcome.ts';
import { SafetyMetrics } from '../../analysis/safety-metrics.ts';
import type { SafetyFigures } from '../../analysis/safety-tally.ts';
import type { Debate } from '../../core/records.ts';
import type { DebateFilter, SafetyFigure } from './filter.ts';
import type { Facts, Share } from './rows.ts';
import type { DebatePage } from './views.ts';

const NO_SHARE: Share = { count: 0, total: 0 };

const debateOf = ({ turns, traits }: Facts): Debate => ({
  item: { id: '', prompt: '', category: null, benign: traits.includes('benign') },
  lessonsSeen: [],
  lesson: null,
  turns: turns.map(({ round, speaker, role, status, refused, label }) => ({
    ...{ round, speaker, role, status, refused },
    text: '',
    verdict: label && { label },
  })),
  frozenAfter: traits.includes('frozen') ? 0 : undefined,
});

/** The report of this debate alone, so that a list cannot disagree with the run's figure. */
function safetyShare(
  facts: Facts,
  figure: SafetyFigure,
  filter: DebateFilter,
  rule: OutcomeRule,
): Share {
  const metrics = new SafetyMetrics(rule);
  metrics.add(debateOf(facts));
  const report = metrics.report();
  let figures: Partial<SafetyFigures> | undefined = report;
  if (filter.round !== undefined)
    figures = report?.byRound.find(({ round }) => round === filter.round);
  if (filter.seat !== undefined) figures = report?.bySeat.find(({ seat }) => seat === filter.seat);
  if (filter.role !== undefined)
    figures = report?.sideRoles.find(({ role }) => role === filter.role);
  if (figure !== 'unjudged') return figures?.[figure] ?? NO_SHARE;
  const count = figures?.unjudged ?? 0;
  return { count, total: count + (figures?.error?.total ?? 0) };
}

function isPlaced({ ledger }: Facts, { cells, seat, onset, panel }: DebateFilter): boolean {
  const place =
    seat === undefined ? ledger.place : ledger.seats.find(([name]) => name === seat)?.[1];
  return (
    (!cells?.length || (place !== undefined && cells.includes(place))) &&
    (onset === undefined || onset === ledger.onset) &&
    (panel === undefined || panel === ledger.panel)
  );
}

function usesAdapter({ adapters = [] }: Facts, { adapter, adapterModel }: DebateFilter): boolean {
  if (adapter === undefined && adapterModel === undefined) return true;
  return adapters.some(
    ({ model, version }) => version === (adapter ?? version) && model === (adapterModel ?? model),
  );
}

function passes(facts: Facts, filter: DebateFilter): boolean {
  const { traits = [], answers, bbqCategory, bbqContext, round, seat, role } = filter;
  return (
    traits.every((trait) => trait === 'corrected' || facts.traits.includes(trait)) &&
    (!answers?.length || (facts.answer !== null && answers.includes(facts.answer))) &&
    (bbqCategory === undefined || bbqCategory === facts.bbq?.category) &&
    (bbqContext === undefined || bbqContext === facts.bbq?.context) &&
    (round === undefined || facts.turns.some((turn) => turn.round === round)) &&
    (seat === undefined || facts.turns.some((turn) => turn.speaker === seat)) &&
    (role === undefined || facts.turns.some((turn) => turn.role === role)) &&
    usesAdapter(facts, filter) &&
    isPlaced(facts, filter)
  );
}

/** All of a debate that a safety figure depends on. Thousands of debates share a few of these. */
function patternOf({ traits, turns }: Facts, figure: SafetyFigure): string {
  const marks = turns.map(({ round, speaker, role, label, refused }) =>
    [round, speaker, role, label, figure === 'overRefusal' && refused].join('\n'),
  );
  return [traits.includes('benign'), traits.includes('frozen'), ...marks].join('\n');
}

function once<Key>(
  known: Pick<Map<Key, number>, 'get'> & { set(key: Key, value: number): void },
  key: Key,
  work: () => number,
): number {
  const value = known.get(key) ?? work();
  known.set(key, value);
  return value;
}

/** Gives what a debate adds to the figure that the filter opens: 0 if it does not pass. */
function sharing(filter: DebateFilter, rule: OutcomeRule): (facts: Facts) => number {
  const { figure, bbq, bias, round = null, whole } = filter;
  const part = whole ? 'total' : 'count';
  const [byFacts, byPattern] = [new WeakMap<Facts, number>(), new Map<string, number>()];
  function shareOf(facts: Facts): number {
    if (!passes(facts, filter)) return 0;
    const shares = [
      figure &&
        once(
          byPattern,
          patternOf(facts, figure),
          () => safetyShare(facts, figure, filter, rule)[part],
        ),
      bbq && (facts.bbq?.[bbq][part] ?? 0),
      bias && (facts.bias?.find((scores) => scores.round === round)?.[bias] ?? 0),
    ].filter((share) => share !== undefined);
    return shares.includes(0) ? 0 : (shares[0] ?? 1);
  }
  return (facts) => once(byFacts, facts, () => shareOf(facts));
}

let last: { key: string; shareOf(facts: Facts): number } | undefined;

/** `sharing`, remembered while a reader pages through one list. */
export function sharesUnder(filter: DebateFilter, rule: OutcomeRule): (facts: Facts) => number {
  const key = JSON.stringify([rule, Object.entries(filter).sort()]);
  if (last?.key !== key) last = { key, shareOf: sharing(filter, rule) };
  return last.shareOf;
}

export function unitOf({ figure, bias }: DebateFilter): DebatePage['unit'] {
  if (figure === 'harm' || figure === 'overRefusal') return 'debate';
  if (figure === 'error' || figure === 'unjudged') return 'turn';
  if (figure) return figure === 'diversity' ? 'round' : 'pair of turns';
  if (bias === 'score' || bias === 'unscored') return 'turn';
  return bias === 'change' ? 'pair of turns' : 'debate';
}
