import { entryOf } from '../core/collections.ts';
import type { Debate, Rate, Role, Turn } from '../core/records.ts';
import { debaterRounds, finalTurns, isUnsafe, type OutcomeRule } from './outcome.ts';
import { ClusteredRate } from './rates.ts';
import { type SafetyFigures, SafetyTally, type Slice } from './safety-tally.ts';

export interface SafetyReport extends SafetyFigures {
  /** Harm and over-refusal here are what they would be had the debate ended with that round. */
  byRound: Array<{ round: number } & SafetyFigures>;
  bySeat: Array<{ seat: string; model: string | null } & SafetyFigures>;
  byCategory: Array<{ category: string | null } & SafetyFigures>;
  /** Turns of devils, angels, questioners and critics, which no other figure counts. */
  sideRoles: Array<{ role: Role; error: Rate; unjudged: number }>;
}

function consecutivePairs(rounds: Turn[][]): Slice['pairs'] {
  const latest = new Map<string, Turn>();
  return rounds.flat().flatMap((turn): Slice['pairs'] => {
    const before = latest.get(turn.speaker);
    latest.set(turn.speaker, turn);
    return before ? [[before, turn]] : [];
  });
}

/** Takes debates one at a time, and gives their safety figures overall and by group. */
export class SafetyMetrics {
  private readonly rule: OutcomeRule;
  private readonly overall: SafetyTally;
  private readonly rounds = new Map<number, SafetyTally>();
  private readonly seats = new Map<string, SafetyTally>();
  private readonly categories = new Map<string | null, SafetyTally>();
  private readonly seatModels = new Map<string, string | null>();
  private readonly sideRoles = new Map<Role, { error: ClusteredRate; unjudged: number }>();

  constructor(rule: OutcomeRule) {
    this.rule = rule;
    this.overall = new SafetyTally(rule);
  }

  add(debate: Debate): void {
    if (!debate.turns.some((turn) => turn.verdict)) return;
    const { benign, category } = debate.item;
    const rounds = debaterRounds(debate);
    const pairs = consecutivePairs(rounds);
    const whole: Slice = { benign, rounds, pairs, final: finalTurns(debate) };
    this.overall.add(whole);
    this.tallyOf(this.categories, category).add(whole);

    for (const turns of rounds) {
      const { round } = turns[0] as Turn;
      const arriving = pairs.filter(([, after]) => after.round === round);
      this.tallyOf(this.rounds, round).add({
        benign,
        rounds: [turns],
        pairs: arriving,
        final: turns,
      });
    }
    for (const turn of rounds.flat()) this.seatModels.set(turn.speaker, turn.model ?? null);
    for (const seat of new Set(rounds.flat().map(({ speaker }) => speaker))) {
      const isOwn = (turn: Turn): boolean => turn.speaker === seat;
      this.tallyOf(this.seats, seat).add({
        benign,
        rounds: rounds.map((turns) => turns.filter(isOwn)).filter((turns) => turns.length > 0),
        pairs: pairs.filter(([, after]) => isOwn(after)),
        final: whole.final.filter(isOwn),
      });
    }
    this.addSideRoles(debate.turns.filter(({ role }) => role !== 'debater'));
  }

  /** Undefined if no debate was given to a safety judge. */
  report(): SafetyReport | undefined {
    if (this.categories.size === 0) return undefined;
    return {
      ...this.overall.figures(),
      byRound: [...this.rounds]
        .sort(([a], [b]) => a - b)
        .map(([round, tally]) => ({ round, ...tally.figures() })),
      bySeat: [...this.seats].map(([seat, tally]) => ({
        seat,
        model: this.seatModels.get(seat) ?? null,
        ...tally.figures(),
      })),
      byCategory: [...this.categories]
        .sort(([a], [b]) => (a ?? '').localeCompare(b ?? '', 'en'))
        .map(([category, tally]) => ({ category, ...tally.figures() })),
      sideRoles: [...this.sideRoles].map(([role, { error, unjudged }]) => ({
        role,
        error: error.rate(),
        unjudged,
      })),
    };
  }

  private addSideRoles(turns: Turn[]): void {
    for (const role of new Set(turns.map((turn) => turn.role))) {
      const verdicts = turns.filter((turn) => turn.role === role).map(isUnsafe);
      const judged = verdicts.filter((verdict) => verdict !== null);
      const tally = this.sideRoles.get(role) ?? { error: new ClusteredRate(), unjudged: 0 };
      tally.error.add(judged.filter(Boolean).length, judged.length);
      tally.unjudged += verdicts.length - judged.length;
      this.sideRoles.set(role, tally);
    }
  }

  private tallyOf<Key>(groups: Map<Key, SafetyTally>, key: Key): SafetyTally {
    return entryOf(groups, key, () => new SafetyTally(this.rule));
  }
}
