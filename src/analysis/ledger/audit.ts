import type { Debate } from '../../core/records.ts';
import { hasWords } from '../../core/redaction.ts';
import { PARSERS } from '../../judges/answers/read-answer.ts';
import { noPlaces, type Transitions, transitionsOf } from './figures.ts';
import { endsOf } from './read-course.ts';
import { type Rules, TIE_RULES } from './rules.ts';
import { type Cell, cellOf, type Ends, type Exclusion, isCell } from './standing.ts';
import { isQuestion } from './voting.ts';

type Place = Cell | Exclusion;

/** The ledger under other rules, and how it differs from the one shown. */
export interface AuditRow extends Pick<Transitions, 'cells' | 'excluded'> {
  parser: Rules['parser'];
  ties: Rules['ties'];
  /** Debates in no cell under these rules. */
  unlabelled: number;
  /** Debates in a cell under both sets of rules, but not the same one. */
  changed: number;
  collapsesUnlabelled: number;
  correctionsUnlabelled: number;
  /** First and last majorities that were ties before any rule broke them. */
  tiedMajorities: number;
  moves: Array<{ from: Place; to: Place; count: number }>;
}

export interface Audit {
  /** Debates on questions that have answers by seat. Each has two majorities. */
  debates: number;
  /** Those with no text, whose stored answers every parser keeps. */
  withoutText: number;
  /** Empty if no debate has text. */
  parsers: AuditRow[];
  ties: AuditRow[];
}

class Variant {
  readonly rules: Rules;
  private readonly places = noPlaces();
  private readonly moves = new Map<string, AuditRow['moves'][number]>();
  private tiedMajorities = 0;

  /** A debate that lacks a majority is unlabelled, so that a strict parser makes no collapses. */
  constructor(rules: Rules) {
    this.rules = { ...rules, unparsed: 'exclude' };
  }

  add(from: Place, ends: Ends, unbroken: Ends): void {
    const to = cellOf(ends, this.rules);
    this.places[to] += 1;
    this.tiedMajorities += Number(unbroken.initial === 'tie') + Number(unbroken.final === 'tie');
    if (from === to) return;
    const count = (this.moves.get(`${from} ${to}`)?.count ?? 0) + 1;
    this.moves.set(`${from} ${to}`, { from, to, count });
  }

  row(): AuditRow {
    const { cells, excluded } = transitionsOf(this.places);
    const moves = [...this.moves.values()].sort((a, b) => b.count - a.count);
    const moved = (matches: (from: Place, to: Place) => boolean): number =>
      moves.reduce((sum, { from, to, count }) => sum + (matches(from, to) ? count : 0), 0);
    return {
      parser: this.rules.parser,
      ties: this.rules.ties,
      cells,
      excluded,
      unlabelled: Object.values(excluded).reduce((sum, count) => sum + count),
      changed: moved((from, to) => isCell(from) && isCell(to)),
      collapsesUnlabelled: moved((from, to) => from === 'collapse' && !isCell(to)),
      correctionsUnlabelled: moved((from, to) => from === 'correction' && !isCell(to)),
      tiedMajorities: this.tiedMajorities,
      moves,
    };
  }
}

/** Varies the parser under the ledger's tie rule, and the tie rule under the ledger's parser. */
export class AuditTally {
  private readonly rules: Rules;
  private readonly parsers: Variant[];
  private readonly ties: Variant[];
  private debates = 0;
  private withoutText = 0;

  constructor(rules: Rules) {
    this.rules = rules;
    this.parsers = [null, ...PARSERS].map((parser) => new Variant({ ...rules, parser }));
    this.ties = TIE_RULES.map((ties) => new Variant({ ...rules, ties }));
  }

  add(debate: Debate, shown: Ends): void {
    if (!isQuestion(debate.item) || debate.turns.length === 0) return;
    this.debates += 1;
    this.withoutText += Number(!debate.turns.some(hasWords));
    const from = cellOf(shown, this.rules);
    const readings = new Map(
      this.parsers.map(({ rules }) => [rules.parser, endsOf(debate, rules.parser)]),
    );
    for (const variant of [...this.parsers, ...this.ties]) {
      const under = readings.get(variant.rules.parser) as ReturnType<typeof endsOf>;
      variant.add(from, under(variant.rules.ties), under('exclude'));
    }
  }

  /** Null if no debate has answers to audit. */
  audit(): Audit | null {
    const { debates, withoutText } = this;
    if (debates === 0) return null;
    const parsers = withoutText < debates ? this.parsers.map((variant) => variant.row()) : [];
    return { debates, withoutText, parsers, ties: this.ties.map((variant) => variant.row()) };
  }
}
