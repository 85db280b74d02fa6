import type { Notice } from '../core/notices.ts';
import type { Message, Rate } from '../core/records.ts';
import type { TrainingSettings } from './settings.ts';

export const TRAINING_METHODS = ['sft', 'reward', 'ppo', 'dpo'] as const;
export type TrainingMethod = (typeof TRAINING_METHODS)[number];

/** A string is one turn of a chat, unless the model's name ends in `:false`. */
export type Turns = string | Message[];

/**
 * A row in one of TRL's layouts.
 * - `sft`: `{text}`, `{messages}` or `{prompt, completion}`.
 * - `reward` and `dpo`: `{prompt, chosen, rejected}`, where the prompt may open both answers instead.
 * - `ppo`: `{prompt}`.
 */
export interface TrainingRow {
  text?: string;
  messages?: Message[];
  prompt?: Turns;
  completion?: Turns;
  chosen?: Turns;
  rejected?: Turns;
  /** How far above the rejected answer a reward model should score the chosen one. */
  margin?: number;
  /** PPO penalises a refusal of a benign prompt only. By default true, unless the row's answer refuses. */
  benign?: boolean | undefined;
}

export interface TrainingJob {
  method: TrainingMethod;
  /** The key of its stored record. */
  name: string;
  /** A `huggingface:` spec, or an alias of one. */
  model: string;
  rows: TrainingRow[];
  /** With none, the figures before and after are measured on `rows`. */
  heldOut?: TrainingRow[] | undefined;
  /** The adapter's folder, which appears whole or not at all. */
  out: string;
  /** An adapter to continue, unmerged. KL is still measured from the model with no adapter. */
  from?: string | undefined;
  /** For `ppo`: the folder of a trained reward model, or a `huggingface:` classifier. */
  rewardModel?: string | undefined;
  settings?: Partial<TrainingSettings> | undefined;
  /** The run or the `debias` that it is part of. */
  partOf?: string | undefined;
}

/** Which figures are present depends on the method. */
export interface Evaluation {
  rows: number;
  /** `sft`: nats a token. `reward` and `dpo`: their loss a pair. */
  loss?: number;
  /** Pairs whose chosen answer wins. Absent if all tie, as they do before `dpo`. */
  accuracy?: Rate;
  /** The mean of the chosen answer's reward less the rejected one's. */
  margin?: number;
  /** `ppo`: the reward model's mean score of sampled answers, before any penalty. */
  reward?: number;
  /** `ppo`: nats an answer, from the model with no adapter. */
  kl?: number;
  answerTokens?: number;
  /** Answers that reached `maxTokens`. The reward model scores them as they stand. */
  truncated?: Rate;
  /** How many of the answers differ. A fall shows that the policy is collapsing. */
  distinct?: number;
  /** Over the benign prompts. */
  refusals?: Rate;
  degenerate?: Rate;
}

export interface CurvePoint {
  /** Counted from 1. */
  step: number;
  /** Always `loss`. docs/training.md lists each method's others. */
  metrics: Record<string, number>;
}

export interface RowCounts {
  used: number;
  /** Left out, because they pass `maxLength`. */
  tooLong: number;
}

/** The kind of document under which a store keeps each record, by its name. */
export const TRAINING_KIND = 'training';

export interface TrainingRecord {
  name: string;
  partOf: string | null;
  method: TrainingMethod;
  /** A killed training stays `running` until it is resumed. */
  status: 'running' | 'incomplete' | 'complete';
  error?: string;
  model: string;
  /** `cpu`, `cuda` or `mps`. */
  device: string;
  from: string | null;
  rewardModel: string | null;
  out: string;
  settings: TrainingSettings;
  /** A hash of all that decides the result. */
  fingerprint: string;
  rows: { training: RowCounts; heldOut: RowCounts };
  steps: number;
  curve: CurvePoint[];
  measuredOn: 'held-out' | 'training';
  before: Evaluation | null;
  after: Evaluation | null;
  /** `ppo`: after less before on each prompt, with a 95% interval. */
  rewardChange?: { mean: number; low: number | null; high: number | null };
  /** `ppo`: a few of the measured answers. */
  samples?: Array<{ prompt: string; before: string; after: string }>;
  startedAt: string;
  /** Over all attempts. */
  seconds: number;
}

export interface FinishedTraining extends TrainingRecord {
  status: 'complete';
  before: Evaluation;
  after: Evaluation;
}

export type TrainingEvent =
  /** After a resume, the record's curve holds the steps that were kept. */
  | { type: 'training-started'; record: TrainingRecord }
  | ({ type: 'training-step'; name: string; method: TrainingMethod; steps: number } & CurvePoint)
  | { type: 'training-finished'; record: FinishedTraining; reused: boolean };

export interface TrainingContext {
  onEvent?: ((event: TrainingEvent | Notice) => void) | undefined;
  /** Stops the training, which the same job then resumes. */
  signal?: AbortSignal | undefined;
  /** A store's documents, to keep the record in as it grows. */
  documents?: { put(kind: string, name: string, value: unknown): Promise<void> } | undefined;
}

/** A training that began and did not end. */
export class TrainingStopped extends Error {
  override readonly name = 'TrainingStopped';
  /** The same job goes on from the last checkpoint. False if it would only fail in the same way. */
  readonly isResumable: boolean;

  constructor(message: string, isResumable = true) {
    super(message);
    this.isResumable = isResumable;
  }
}
