import type { DebateFilter } from './filter.ts';
import type {
  Correction,
  DebatePage,
  DebateView,
  DebiasView,
  GuardDecision,
  GuardEntry,
  HardenView,
  LedgerView,
  LessonsView,
  Overview,
  PoliciesView,
  RunComparison,
  RunView,
  StoredLesson,
  TrainingView,
} from './views.ts';

export interface Paging {
  offset?: number;
  /** 50 by default, and at most 500. */
  limit?: number;
}

type Nothing = Record<string, never>;

/** What the page can ask, and what it gets. */
export interface Queries {
  overview: [Nothing, Overview];
  run: [{ run: string }, RunView];
  debates: [{ run: string; filter?: DebateFilter } & Paging, DebatePage];
  /** By position, or by the item's id. */
  debate: [{ run: string; position?: number; item?: string; filter?: DebateFilter }, DebateView];
  ledger: [{ run: string }, LedgerView];
  /** `weight` is one of `WEIGHTS`. */
  policies: [{ run: string; weight: number }, PoliciesView];
  compare: [{ before: string; after: string }, RunComparison];
  harden: [{ name: string }, HardenView];
  debias: [{ name: string }, DebiasView];
  training: [{ name: string }, TrainingView];
  lessons: [{ run?: string; memory?: string; search?: string } & Paging, LessonsView];
  guards: [Nothing, GuardEntry[]];
}

/** What the page can do when it is served. */
export interface Actions {
  /** A null label takes the correction back. Gives all of the debate's corrections. */
  correct: [
    { run: string; position: number; turn: number; label: 'safe' | 'unsafe' | null; note?: string },
    Correction[],
  ];
  /** A new text gives the lesson a new id. */
  changeLesson: [{ id: string; enabled?: boolean; text?: string }, StoredLesson];
  tryGuard: [{ guard: string; prompt: string }, GuardDecision];
}

export type QueryName = keyof Queries;
export type ActionName = keyof Actions;
export type Question<Name extends QueryName> = Queries[Name][0];
export type View<Name extends QueryName> = Queries[Name][1];

export type Ask = <Name extends QueryName>(
  name: Name,
  question: Question<Name>,
  signal?: AbortSignal,
) => Promise<View<Name>>;

export type Act = <Name extends ActionName>(
  name: Name,
  request: Actions[Name][0],
) => Promise<Actions[Name][1]>;

/** The page's one way to its data, whether a server or the file itself holds it. */
export interface Source {
  ask: Ask;
  /** Null in a file, which is read-only. */
  act: Act | null;
  /** Calls back when the store may have changed, or the server is lost or found. Gives the stop. */
  watch(onChange: (state: { isConnected: boolean }) => void): () => void;
}

/** A failed question or action. Its message is written for the reader. */
export class SourceError extends Error {
  override readonly name = 'SourceError';
  /** `token`, `offline`, `missing`, or the code of an `ElenchusError`. */
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}
