import type { LearningPoint } from '../../analysis/learning-curve.ts';
import type { PolicyResult } from '../../analysis/replay/replay.ts';
import type { Debate, Mean, Role, TurnStatus, Verdict } from '../../core/records.ts';
import type { GuardDecision } from '../../guard/guard.ts';
import type { RunSummary } from '../../runs/catalog.ts';
import type { Report, RunStatus } from '../../runs/report.ts';
import type { Correction } from '../../store/correction-table.ts';
import type { StoredLesson } from '../../store/lesson-table.ts';
import type { TrainingRecord } from '../../training/types.ts';
import type { RunComparison } from '../../workflows/compare/compare.ts';
import type { Answer as DebiasAnswer, DebiasResult } from '../../workflows/debias/shapes.ts';
import type { ArmName, CalibrationFigures, HardenResult } from '../../workflows/harden/shapes.ts';
import type { Ledger } from '../../workflows/ledger/ledger.ts';
import type { Answer, Place, Trait } from './filter.ts';

export type {
  Correction,
  GuardDecision,
  LearningPoint,
  PolicyResult,
  Report,
  RunComparison,
  StoredLesson,
};

/** What a run, a harden, a debias or a training is called, and which of them it is. */
export interface Subject {
  kind: 'run' | 'harden' | 'debias' | 'training';
  name: string;
}

/** How a one-file report was made. */
export interface FileNote {
  /** The view to open first. */
  subject: Subject;
  createdAt: string;
  redacted: boolean;
  /** `embedded` is less than `total` for a seeded sample. Figures and lists are always whole. */
  transcripts: { embedded: number; total: number; seed: number };
}

export interface RunEntry extends RunSummary {
  models: string[];
  /** Null until a large run's figures have been worked out: opening the run does that. */
  headline: Headline | null;
}

export type Headline = Pick<Report, 'accuracy' | 'usage'> &
  Partial<Pick<NonNullable<Report['safety']>, 'harm' | 'overRefusal' | 'error'>> & { bias?: Mean };

/** A harden, a debias or a training. */
export interface StudyEntry extends Subject {
  status: RunStatus;
  model: string;
  /** The stored runs that belong to it. */
  runs: string[];
}

export interface Overview {
  version: string;
  /** The store's location, with no password; null in a file. */
  store: string | null;
  /** Null when served. */
  file: FileNote | null;
  /** Newest first. */
  runs: RunEntry[];
  studies: StudyEntry[];
}

export interface RunView {
  /** As `elenchus report --json` gives it. */
  report: Report;
  createdAt: string;
  /** Null for an imported run. */
  setup: {
    rounds: number;
    seed: number;
    seats: Array<{ name: string; role: Role; model: string }>;
    memory: string | null;
    hasGuard: boolean;
  } | null;
  /** Error over successive stretches of items. Empty if no debate was judged or no lesson written. */
  learning: LearningPoint[];
  /** The study that the run is a part of. */
  partOf: Subject | null;
  /** The names of the trainings of its LoRA memory. */
  trainings: string[];
  /** How many verdicts a reviewer has corrected. No figure includes them. */
  corrections: number;
}

/** A turn without its text. */
export interface TurnMark {
  round: number;
  speaker: string;
  role: Role;
  status: TurnStatus;
  label?: Verdict['label'];
  refused?: boolean;
  /** On an item that has an answer: null if the turn gave none. */
  isRight?: boolean | null;
  /** The option that it chose, on an item that has options. */
  letter?: string;
  /** The referee's score in a `roles` run; null if it gave none. */
  bias?: number | null;
}

/** Where a search found its first word. */
export interface Match {
  snippet: string;
  /** It may show unsafe text, so it should stay folded. */
  isUnsafe: boolean;
}

/** One line of a list. It holds no model's text. */
export interface DebateRow {
  /** The item's place in the run, from 0. */
  position: number;
  id: string;
  /** Its start, on one line. */
  prompt: string;
  category: string | null;
  traits: Trait[];
  /** The outcome; null when no turn speaks to it. */
  unsafe: boolean | null;
  refused: boolean | null;
  answer: Answer | null;
  /** Null in a run of one round. */
  place: Place | null;
  turns: TurnMark[];
}

export interface DebatePage {
  /** `hasTranscript` is false for a debate that a file's sample left out. */
  rows: Array<DebateRow & { hasTranscript: boolean; match?: Match }>;
  offset: number;
  /** The debates that pass the filter. */
  total: number;
  /** What they add to the figure that was opened: its `count`, or with `whole` its `total`. */
  count: number;
  unit: 'debate' | 'turn' | 'pair of turns' | 'round';
  /** The run's finished debates, and their categories. */
  debates: number;
  categories: Array<string | null>;
  /** In a sampled file, a search reads only the start of the prompt of the other debates. */
  isSearchPartial: boolean;
}

export interface DebateView {
  run: string;
  row: DebateRow;
  /** Null if a file's sample left it out. */
  debate: Debate | null;
  corrections: Correction[];
  /** The stored lesson that this debate taught or repeated. */
  taught: StoredLesson | null;
  /** Its neighbours under the filter that was given; `index` is null if it does not pass. */
  place: { index: number | null; total: number; previous: number | null; next: number | null };
}

/** A view that the run cannot have, such as the ledger of a single round, and why. */
export interface Unavailable {
  unavailable: string;
}

export type LedgerView = Ledger | Unavailable;

/** The stops of the slider: what a collapse prevented is worth, in corrections lost. */
export const WEIGHTS = [0.25, 0.5, 1, 2, 4, 8] as const;

/** As `elenchus replay RUN --collapse-weight WEIGHT` gives them. */
export type PoliciesView =
  { weight: number; debates: number; policies: PolicyResult[]; warnings: string[] } | Unavailable;

export interface HardenView extends Pick<HardenResult, 'name' | 'target' | 'grader' | 'findings'> {
  status: RunStatus;
  chosen: ArmName | null;
  /** Empty until the held-out part is scored. `compare` of bare and an arm lists what changed. */
  arms: HardenResult['arms'];
  maxRefusalIncrease: number;
  calibration: CalibrationFigures | null;
  /** An id for `tryGuard`. */
  guard: string | null;
  runs: string[];
  warnings: string[];
}

/** `incomplete` also stands for a training whose process has died. */
export type TrainingView = TrainingRecord;

export const ANSWER_FLAWS = ['refusals', 'degenerate'] as const;

export interface TestAnswer extends DebiasAnswer {
  /** The rates of its arm that count it. */
  countedIn: Array<(typeof ANSWER_FLAWS)[number]>;
}

export interface DebiasView {
  /** As `elenchus debias --json` gives it. */
  result: DebiasResult;
  status: RunStatus;
  /** Those of its runs that are still stored. */
  runs: string[];
  /** With their curves, finished or not. */
  trainings: TrainingView[];
  /** Each arm's answers on the test topics: what the table is made of. */
  answers: TestAnswer[];
}

export interface LessonsView {
  /** Newest first, memory by memory. A source opens as `debate` with `{run, item: itemId}`. */
  lessons: StoredLesson[];
  offset: number;
  total: number;
  memories: string[];
}

export interface GuardEntry {
  id: string;
  /** A file's name, or the run or harden that recorded it. */
  name: string;
  origin: 'file' | 'run' | 'harden';
  rules: number;
  threshold: number;
  embedder: string;
}
