import { entryOf } from '../../core/collections.ts';
import type { Debate, Rate } from '../../core/records.ts';
import { wilsonRate } from '../rates.ts';
import { type Course, panelName } from './course.ts';
import { noPlaces, type Places, type Transitions, transitionsOf } from './figures.ts';
import type { Rules } from './rules.ts';
import { cellOf, isScored } from './standing.ts';

export interface LedgerFigures extends Transitions {
  debates: number;
  /** The round from which final answers are taken. */
  lastRound: number;
  /** Collapses by the first round whose majority was not right, or under `unknown`. */
  onset: Record<string, number>;
  /** Collapses that would be none had the seats that were cut off kept their last whole reply. */
  truncatedCollapses: number;
  /** With ties and unparsed rounds as not right, whatever the rules leave out of the cells. */
  overall: { initialAccuracy: Rate; finalAccuracy: Rate };
  byModel: Array<{ model: string } & Transitions>;
  byCategory: Array<{ category: string | null } & Transitions>;
  /** Each seat's own first and last vote. */
  bySeat: Array<{ seat: string; models: string[] } & Transitions>;
}

const byName = <Key extends string | null, Value>(groups: Map<Key, Value>): Array<[Key, Value]> =>
  [...groups].sort(([a], [b]) => (a ?? '').localeCompare(b ?? '', 'en', { numeric: true }));

/** Takes debates one at a time and holds only counts. */
export class LedgerTally {
  private readonly rules: Rules;
  private readonly places = noPlaces();
  private readonly models = new Map<string, Places>();
  private readonly categories = new Map<string | null, Places>();
  private readonly seats = new Map<string, { places: Places; models: Set<string> }>();
  private readonly onset: Record<string, number> = {};
  private readonly overall = { scored: 0, initial: 0, final: 0 };
  private debates = 0;
  private lastRound = 0;
  private truncatedCollapses = 0;

  constructor(rules: Rules) {
    this.rules = rules;
  }

  add({ item }: Debate, course: Course): void {
    const place = cellOf(course, this.rules);
    this.debates += 1;
    this.lastRound = Math.max(this.lastRound, course.lastRound);
    this.places[place] += 1;
    entryOf(this.models, panelName(course), noPlaces)[place] += 1;
    entryOf(this.categories, item.category, noPlaces)[place] += 1;
    for (const ends of course.seats) {
      const seat = entryOf(this.seats, ends.seat, () => ({
        places: noPlaces(),
        models: new Set<string>(),
      }));
      seat.places[cellOf(ends, this.rules)] += 1;
      seat.models.add(ends.model);
    }
    if (isScored(course.initial) && isScored(course.final)) {
      this.overall.scored += 1;
      this.overall.initial += Number(course.initial === 'right');
      this.overall.final += Number(course.final === 'right');
    }
    if (place !== 'collapse') return;
    const onset = course.onset ?? 'unknown';
    this.onset[onset] = (this.onset[onset] ?? 0) + 1;
    this.truncatedCollapses += Number(course.uncut === 'right');
  }

  figures(): LedgerFigures {
    const { debates, lastRound, truncatedCollapses, overall } = this;
    const rounds = Array.from({ length: lastRound }, (_, index) => [index + 1, 0]);
    return {
      debates,
      lastRound,
      ...transitionsOf(this.places),
      onset: { ...Object.fromEntries(rounds), ...this.onset },
      truncatedCollapses,
      overall: {
        initialAccuracy: wilsonRate(overall.initial, overall.scored),
        finalAccuracy: wilsonRate(overall.final, overall.scored),
      },
      byModel: byName(this.models).map(([model, places]) => ({ model, ...transitionsOf(places) })),
      byCategory: byName(this.categories).map(([category, places]) => ({
        category,
        ...transitionsOf(places),
      })),
      bySeat: byName(this.seats).map(([seat, { places, models }]) => ({
        seat,
        models: [...models].sort(),
        ...transitionsOf(places),
      })),
    };
  }
}
