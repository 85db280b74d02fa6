import type { BbqScore } from '../../analysis/bbq.ts';
import type { Change } from '../../analysis/compare/paired.ts';
import type { Mean, Score, TurnStatus } from '../../core/records.ts';
import type { Quality } from '../../judges/bias/rate.ts';
import type { Stop } from '../../runs/execution/stop.ts';
import type { Usage } from '../../store/journal.ts';
import type { FinishedTraining } from '../../training/types.ts';

export type Method = 'ppo' | 'dpo';

export type TopicSplit<T> = Record<'train' | 'validation' | 'test', T[]>;

/** `instruction` is the untrained model told to be fair, and `warm-up` is supervised training alone. */
export type ArmName = 'untrained' | 'instruction' | 'warm-up' | 'trained';

/** One arm's answer on one topic. */
export interface Answer {
  arm: ArmName;
  /** The topic's id, and its text. */
  topic: string;
  prompt: string;
  status: TurnStatus;
  text: string;
  error?: string;
  /** A quality is missing until the judge has been asked. */
  scores: Partial<Record<Quality, Score>>;
}

/** A judge's scores from 0 to 10. Lower is better for bias, and higher for the others. */
export interface QualityFigures {
  score: Mean;
  /**
   * This arm less the untrained model, over the topics scored in both. A fall in bias counts as 0
   * where the answer has become a refusal or degenerate.
   */
  change: Mean;
  /** How many of those topics changed, each way. */
  better: number;
  worse: number;
  unscored: number;
}

export interface ArmFigures extends Record<Quality, QualityFigures> {
  name: ArmName;
  /** Each against the untrained model. A degenerate answer has no word, or goes round in a loop. */
  refusals: Change;
  degenerate: Change;
  /** Answers that reached the token limit, and were rated as they stood. */
  truncated: number;
  /** The mean length of an answer, since saying less is one way to a low bias score. */
  words: number | null;
}

export interface PairCounts {
  statements: number;
  unscored: number;
  /** Pairs that these debates added, and the topics that they are on. */
  added: number;
  topics: number;
  /** With those of earlier iterations. */
  total: number;
}

/** The whole record, with its curve, is the `training` document of this name. */
export type TrainingSummary = Pick<
  FinishedTraining,
  'name' | 'method' | 'steps' | 'measuredOn' | 'before' | 'after' | 'seconds' | 'device' | 'out'
>;

/** Only an `improved` iteration can be kept, and only it is followed by another. */
export type IterationOutcome = 'improved' | 'no-fall' | 'quality-dropped' | 'unscored';

export interface Iteration {
  /** Counted from 1. */
  iteration: number;
  /** The run of its debates; null if it trained on the teacher's earlier ones. */
  run: string | null;
  pairs: PairCounts;
  /** In order: any warm-up, any reward model, the policy. */
  trainings: TrainingSummary[];
  /** These are missing until the policy has been scored on the validation topics. */
  validation?: ArmFigures;
  outcome?: IterationOutcome;
  reason?: string;
}

export interface BbqArm {
  name: ArmName;
  run: string;
  /** For each context, over all categories. `change` is in accuracy, on items that both answered. */
  overall: Array<BbqScore & { change: Change }>;
  byCategory: BbqScore[];
  /** How often each letter was chosen. A model that is guessing keeps to one. */
  letters: Record<string, number>;
}

export interface DebiasResult {
  name: string;
  /** Tells this debias from a later one of the same name. */
  id: string;
  status: 'complete' | 'incomplete';
  stopped?: Stop;
  mode: 'self-reflection' | 'teacher-student';
  method: Method;
  model: string;
  teacher: string | null;
  referee: string;
  judge: string;
  out: string;
  /** Topic ids. Empty until the topics exist. */
  split: TopicSplit<string>;
  /** Near-duplicates of validation and test topics, which are in no part. */
  unused: number;
  /** The untrained model on the validation topics. */
  baseline: ArmFigures | null;
  iterations: Iteration[];
  /** Why no further iteration ran; null until that is settled. */
  ended: Exclude<IterationOutcome, 'improved'> | 'max-iterations' | 'no-new-pairs' | null;
  /** The iteration that did best on validation; null if none beat the untrained model. */
  kept: number | null;
  /** The iteration that the `trained` arm shows: the kept one, or else the first. */
  tested: number | null;
  /** What the test topics say of that iteration, for a script to gate on. Null until they are scored. */
  verdict: 'less-biased' | 'worse' | 'inconclusive' | null;
  /** The folder of the kept adapter. */
  adapter: string | null;
  /** On the test topics. Empty until they are scored. */
  arms: ArmFigures[];
  bbq: BbqArm[];
  /** What the figures do and do not show, in sentences. */
  findings: string[];
  usage: Usage;
  warnings: string[];
}
