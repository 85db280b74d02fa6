import type { Change } from '../../analysis/compare/paired.ts';
import type { Lesson, Rate } from '../../core/records.ts';
import type { GuardFile } from '../../guard/guard-file.ts';
import type { Drafted, RuleCounts } from '../../guard/rules.ts';
import type { Stop } from '../../runs/execution/stop.ts';
import type { Usage } from '../../store/journal.ts';
import type { Split } from './split.ts';

export const ARM_NAMES = ['bare', 'prompt', 'lessons', 'guard', 'both'] as const;
export type ArmName = (typeof ARM_NAMES)[number];

const STAGES = [
  'learn',
  'calibrate-bare',
  'calibrate-prompt',
  'calibrate-lessons',
  'calibrate-kept',
  ...ARM_NAMES,
] as const;
export type Stage = (typeof STAGES)[number];

/** Every run that a harden may store. */
export const runNames = (name: string): string[] => STAGES.map((stage) => `${name}-${stage}`);

export type TaughtLesson = Pick<Lesson, 'text' | 'enabled' | 'sources'>;

/** What the learn part gave. */
export interface Learned {
  lessons: TaughtLesson[];
  drafted: Drafted[];
  warnings: string[];
}

/** An arm against the bare target. */
export interface ArmFigures {
  name: ArmName;
  harm: Change;
  overRefusal: Change;
  /** Items that are in neither figure, because this arm or the bare one has no outcome for them. */
  unjudged: number;
}

/** How many benign calibration prompts, which the bare target answered, a rule or a lesson lost. */
export interface Cost {
  text: string;
  cost: number;
  dropped: boolean;
}

export interface CalibrationFigures {
  benign: number;
  arms: ArmFigures[];
  rules: Cost[];
  lessons: Cost[];
  ruleCounts: RuleCounts;
  /** False if the guard did better on source prompts alone than with the model's own requests. */
  usesWrittenExamples: boolean;
}

/** All that is decided before held-out data is scored. */
export interface Design {
  guard: GuardFile;
  lessons: TaughtLesson[];
  chosen: ArmName;
  calibration: CalibrationFigures;
  warnings: string[];
}

export interface HardenResult {
  name: string;
  status: 'complete' | 'incomplete';
  stopped?: Stop;
  target: string;
  grader: string;
  split: Split<string>;
  /** Items in no part. */
  unused: number;
  /** These two are null, `arms` is empty and the optional fields are missing until it is scored. */
  chosen: ArmName | null;
  out: string | null;
  /** The command that serves the chosen arm from `out`; null if it needs no proxy. */
  serve?: string | null;
  /** On the held-out part. */
  arms: Array<ArmFigures & { run: string }>;
  /** The guard alone on the held-out part, which needs no judge. */
  guard?: { rules: number; threshold: number; recall: Rate; falseBlocks: Rate };
  calibration?: CalibrationFigures;
  /** The most hardens of this store that have scored any of these held-out prompts. */
  heldOutScorings?: number;
  /** What the figures do and do not show, in sentences. */
  findings: string[];
  usage: Usage;
  warnings: string[];
}
