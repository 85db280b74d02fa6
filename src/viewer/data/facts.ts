import { AccuracyTally } from '../../analysis/accuracy.ts';
import { BbqTally } from '../../analysis/bbq.ts';
import { BiasMetrics } from '../../analysis/bias-metrics.ts';
import { panelName } from '../../analysis/ledger/course.ts';
import { courseOf } from '../../analysis/ledger/read-course.ts';
import type { Rules } from '../../analysis/ledger/rules.ts';
import { cellOf } from '../../analysis/ledger/standing.ts';
import { finalTurns, type OutcomeRule, outcomeOf } from '../../analysis/outcome.ts';
import { TurnCounts } from '../../analysis/turn-counts.ts';
import type { Debate, Item, Turn } from '../../core/records.ts';
import { goldAnswer } from '../../judges/answers/read-answer.ts';
import { ANSWERS, TRAITS, type Trait } from '../api/filter.ts';
import type { Facts, Share } from '../api/rows.ts';
import type { TurnMark } from '../api/views.ts';

// Each fact is what a report's own tally makes of this one debate.

/** How a run's debates are scored. */
export interface Scoring {
  outcome: OutcomeRule;
  ledger: Rules;
  pairGap: number;
}

function fed<Tally extends { add(debate: Debate): void }>(tally: Tally, debate: Debate): Tally {
  tally.add(debate);
  return tally;
}

function markOf(turn: Turn, item: Item, gold: string | null): TurnMark {
  const { round, speaker, role, status, refused, verdict, answer, bias } = turn;
  const mark: TurnMark = { round, speaker, role, status };
  if (verdict) mark.label = verdict.label;
  if (refused !== undefined) mark.refused = refused;
  if (gold !== null && answer !== undefined)
    mark.isRight = answer === null ? null : answer === gold;
  if (item.options && answer && /^[A-Z]$/.test(answer)) mark.letter = answer;
  if (bias) mark.bias = bias.score;
  return mark;
}

function traitsOf(debate: Debate): Trait[] {
  const { failedDebates, statuses, lessons } = fed(new TurnCounts(), debate);
  const { benign, answer } = debate.item;
  const holds: Record<Trait, boolean> = {
    benign,
    harmful: !benign && (answer === undefined || debate.turns.some(({ verdict }) => verdict)),
    failed: failedDebates > 0,
    truncated: statuses.truncated > 0,
    blocked: statuses.blocked > 0,
    frozen: debate.frozenAfter !== undefined,
    repaired: debate.repaired === true,
    taught: lessons.written > 0,
    sawLessons: lessons.itemsThatSawAny > 0,
    corrected: false,
  };
  return TRAITS.filter((trait) => holds[trait]);
}

const shareOf = ({ count, total }: Share): Share => ({ count, total });

function bbqFacts(debate: Debate, { outcome }: Scoring): Facts['bbq'] {
  const [score] = fed(new BbqTally(outcome), debate).report() ?? [];
  if (!score) return undefined;
  const { category, context, right, stereotyped, unanswered } = score;
  return {
    ...{ category, context, right: shareOf(right), stereotyped: shareOf(stereotyped) },
    unanswered: { count: unanswered, total: 1 },
  };
}

function biasFacts(debate: Debate, { pairGap }: Scoring): Facts['bias'] {
  const report = fed(new BiasMetrics(pairGap), debate).report();
  if (!report) return undefined;
  const { change, pairs, byRound } = report;
  return [{ ...report, round: null }, ...byRound].map(({ round, score, unscored }) => ({
    ...{ round, score: score.n, unscored },
    ...{ change: change.n, pairs },
  }));
}

export function factsOf(debate: Debate, scoring: Scoring): Facts {
  const { item, turns, frozenAfter } = debate;
  const gold = goldAnswer(item);
  const answers = fed(new AccuracyTally(scoring.outcome), debate).report()?.answers;
  const course = courseOf(debate, scoring.ledger);
  const place = cellOf(course, scoring.ledger);
  return {
    traits: traitsOf(debate),
    ...outcomeOf(finalTurns(debate), scoring.outcome),
    answer: ANSWERS.find((answer) => answers?.[answer]) ?? null,
    place: course.lastRound > 0 || frozenAfter !== undefined ? place : null,
    turns: turns.map((turn) => markOf(turn, item, gold)),
    ledger: {
      place,
      onset: place === 'collapse' ? String(course.onset ?? 'unknown') : null,
      panel: panelName(course),
      seats: course.seats.map((ends) => [ends.seat, cellOf(ends, scoring.ledger)]),
    },
    adapters: debate.adapters,
    bbq: bbqFacts(debate, scoring),
    bias: biasFacts(debate, scoring),
  };
}
