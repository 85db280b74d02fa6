import type { OutcomeRule } from '../../analysis/outcome.ts';
import type { Debate } from '../../core/records.ts';
import type { DebateFilter, Place } from './filter.ts';
import type { Correction, DebateRow, StoredLesson } from './views.ts';

/** What one debate adds to the figure that a filter opens. */
export interface Share {
  count: number;
  total: number;
}

/** All that a filter can ask of a debate's course. Debates that went alike share one object. */
export interface Facts extends Omit<DebateRow, 'position' | 'id' | 'prompt' | 'category'> {
  ledger: { place: Place; onset: string | null; panel: string; seats: Array<[string, Place]> };
  adapters?: Debate['adapters'];
  bbq?: { category: string; context: string } & Record<NonNullable<DebateFilter['bbq']>, Share>;
  /** Overall under the round null. */
  bias?: Array<{ round: number | null } & Record<NonNullable<DebateFilter['bias']>, number>>;
}

export interface IndexedRow extends Pick<DebateRow, 'position' | 'id' | 'prompt' | 'category'> {
  facts: Facts;
}

/** Debates that only an analysis of whole runs can name. */
export type Selection =
  | Required<Pick<DebateFilter, 'policy' | 'effect' | 'weight'>>
  | (Required<Pick<DebateFilter, 'measure' | 'pairs'>> & Pick<DebateFilter, 'before' | 'after'>);

/** One run's debates, as a server or a file holds them. */
export interface RunDebates {
  name: string;
  rule: OutcomeRule;
  /** Every finished debate, in item order. */
  rows(): Promise<IndexedRow[]>;
  /** These two do not wait for `rows`. */
  positions(): Promise<number[]>;
  row(position: number): Promise<IndexedRow | null>;
  transcript(position: number): Promise<Debate | null>;
  hasTranscript(position: number): boolean;
  /** Those of the rows that a search finds. */
  search(search: string, among: IndexedRow[]): Promise<IndexedRow[]>;
  select(selection: Selection): Promise<number[]>;
  corrections(): Promise<Array<Correction & { position: number }>>;
  taughtBy(itemId: string): Promise<StoredLesson | null>;
}

export const selectionKey = (selection: Selection): string =>
  JSON.stringify(
    'policy' in selection
      ? [selection.policy, selection.effect, selection.weight]
      : [selection.before, selection.after, selection.measure, selection.pairs],
  );
