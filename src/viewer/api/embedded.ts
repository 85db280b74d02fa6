import type { OutcomeRule } from '../../analysis/outcome.ts';
import type { Debate } from '../../core/records.ts';
import type { Facts, RunDebates } from './rows.ts';
import type { QueryName, Question } from './source.ts';
import type { StoredLesson, TurnMark } from './views.ts';

/** The id of the element that holds a report's data. */
export const DATA_ELEMENT = 'elenchus-data';

export interface EmbeddedRun {
  name: string;
  rule: OutcomeRule;
  marks: TurnMark[];
  /** `turns` are indexes of `marks`. */
  facts: Array<Omit<Facts, 'turns'> & { turns: number[] }>;
  /** `facts` is an index. */
  rows: Array<
    [position: number, id: string, prompt: string, category: string | null, facts: number]
  >;
  transcripts: Array<[position: number, Debate]>;
  selections: Array<[key: string, positions: number[]]>;
  corrections: Awaited<ReturnType<RunDebates['corrections']>>;
}

/** All that a one-file report knows. */
export interface Embedded {
  /** The answers to the questions that need no filter, by `viewKey`. */
  views: Array<[key: string, view: unknown]>;
  runs: EmbeddedRun[];
  lessons: StoredLesson[];
}

export const viewKey = <Name extends QueryName>(name: Name, question: Question<Name>): string =>
  JSON.stringify([name, Object.entries(question).sort(([a], [b]) => (a < b ? -1 : 1))]);

/** A run's own memory comes before a named one that also holds the lesson. */
export const ownLesson = (lessons: StoredLesson[], run: string): StoredLesson | null =>
  lessons.find(({ memory }) => memory === `run:${run}`) ?? lessons[0] ?? null;
