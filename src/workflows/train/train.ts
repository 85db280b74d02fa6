import { basename } from 'node:path';
import { ElenchusError } from '../../core/errors.ts';
import type { Notify } from '../../core/notices.ts';
import { digest } from '../../core/random.ts';
import type { Message } from '../../core/records.ts';
import type { Labels } from '../../datasets/layout.ts';
import { cacheFolder } from '../../engines/cache.ts';
import type { ModelDefinition } from '../../models/definitions.ts';
import { absolutePath } from '../../models/local/model-source.ts';
import { ModelPool } from '../../models/pool.ts';
import { type RunContext, type StoreOption, setupContext, withStore } from '../../runs/context.ts';
import { readConfig } from '../../runs/planning/config-file.ts';
import { RunLocks } from '../../store/run-locks.ts';
import type { Store } from '../../store/store.ts';
import { type MergeResult, writeMerged } from '../../training/merge.ts';
import { planTraining } from '../../training/plan.ts';
import { readTrainingRows } from '../../training/read-rows.ts';
import { scoreAnswers } from '../../training/reward-model.ts';
import { type TrainingSettings, trainingSettings } from '../../training/settings.ts';
import { countOverlap, splitByPrompt } from '../../training/split.ts';
import { train as runTraining } from '../../training/train.ts';
import {
  type FinishedTraining,
  TRAINING_KIND,
  TRAINING_METHODS,
  type TrainingMethod,
  type TrainingRecord,
  type TrainingRow,
} from '../../training/types.ts';
import { holding } from '../holding.ts';

const DEFAULT_HELD_OUT = 0.1;

interface ModelOptions {
  /** A run's config, for its named models. */
  config?: string | undefined;
  models?: Record<string, ModelDefinition> | undefined;
  offline?: boolean | undefined;
}

export interface TrainOptions extends Partial<TrainingSettings>, ModelOptions, StoreOption {
  /** A `huggingface:` spec, or an alias of one. */
  model: string;
  /** A file or folder of rows in TRL's layouts, or the rows themselves. */
  data: string | TrainingRow[];
  /** Rows to measure on, or the share of the prompts in `data` to hold out (0.1 by default). */
  heldOut?: string | TrainingRow[] | number | undefined;
  /** The file's own name for a column, as in `{chosen: 'better'}`. */
  column?: Record<string, string> | undefined;
  /** For `ppo`: what the file's own label values mean. */
  label?: Labels | undefined;
  out: string;
  /** An adapter to continue. */
  from?: string | undefined;
  /** For `ppo`: the `out` of a reward training, or a `huggingface:` classifier. */
  rewardModel?: string | undefined;
}

export interface MergeAdapterOptions extends ModelOptions {
  out: string;
  /** By default, the model that the adapter was trained from. */
  model?: string | undefined;
}

async function withPool<T>(
  { config, models, offline }: ModelOptions,
  context: RunContext,
  work: (pool: ModelPool, notify: Notify) => Promise<T>,
): Promise<T> {
  const file = config === undefined ? {} : await readConfig(config, context.onEvent);
  const setup = setupContext(context, offline ?? file.offline);
  const definitions = { ...file.models, ...models };
  const pool = new ModelPool({ definitions, concurrency: 1, retries: 0 }, setup);
  try {
    return await work(pool, setup.notify);
  } finally {
    await pool.close();
  }
}

function checkGiven(options: object, ...names: string[]): void {
  const lacking = names.find((name) => !(options as Record<string, unknown>)[name]);
  if (lacking) throw new ElenchusError('usage', `Give --${lacking}.`);
}

async function rowsOf(
  method: TrainingMethod,
  { data, heldOut = DEFAULT_HELD_OUT, column, label, seed = 0 }: TrainOptions,
  context: { notify: Notify; signal?: AbortSignal | undefined },
): Promise<{ rows: TrainingRow[]; heldOut: TrainingRow[] }> {
  const read = async (source: string | TrainingRow[]): Promise<TrainingRow[]> =>
    typeof source === 'string'
      ? readTrainingRows(source, method, { columns: column, labels: label }, context)
      : source;
  const warn = (message: string): void => context.notify({ type: 'warning', message });
  const all = await read(data);
  if (typeof heldOut !== 'number') {
    const given = await read(heldOut);
    const seen = countOverlap(all, given, method);
    if (seen > 0)
      warn(`${seen} of ${given.length} held-out rows have a prompt that is trained on.`);
    return { rows: all, heldOut: given };
  }
  if (!(heldOut >= 0 && heldOut < 1)) {
    throw new ElenchusError('usage', `--held-out is a file or a share below 1, not ${heldOut}.`);
  }
  const split = splitByPrompt(all, method, heldOut, seed);
  if (heldOut > 0 && split.heldOut.length === 0) warn('With one prompt, nothing can be held out.');
  return split;
}

/** The folder's own name, unless a training in another folder has that. */
async function nameFor(out: string, store: Store): Promise<string> {
  const name = basename(out);
  const other = await store.documents.get<TrainingRecord>(TRAINING_KIND, name);
  return !other || other.out === out ? name : `${name}-${digest(out).slice(0, 6)}`;
}

/** Trains a LoRA adapter into `out`. The same call again resumes it, or gives its result at once. */
export async function train(
  method: TrainingMethod,
  options: TrainOptions,
  context: RunContext = {},
): Promise<FinishedTraining> {
  if (!TRAINING_METHODS.includes(method)) {
    throw new ElenchusError('usage', `Train by one of ${TRAINING_METHODS.join(', ')}.`);
  }
  checkGiven(options, 'model', 'data', 'out');
  const { model, from, rewardModel, out: _out, ...rest } = options;
  const { data, heldOut, column, label, config, models, offline, store, ...settings } = rest;
  trainingSettings(method, settings);
  const out = absolutePath(options.out);
  return withPool(options, context, async (pool, notify) => {
    const { signal, onEvent } = context;
    const rows = await rowsOf(method, options, { notify, signal });
    const job = { method, name: basename(out), model, ...rows, out, from, rewardModel, settings };
    // Before a store is made for it.
    await planTraining(job, pool);
    return withStore(
      options,
      'write',
      async (opened) => {
        const name = await nameFor(out, opened);
        const { documents, locks } = opened;
        // One lock tells the store's readers that it runs. The other keeps off users of other stores.
        const folderLocks = new RunLocks(cacheFolder(context.env ?? process.env));
        return holding(locks, `training:${name}`, () =>
          holding(folderLocks, out, () =>
            runTraining({ ...job, name }, pool, { signal, onEvent, documents }),
          ),
        );
      },
      context,
    );
  });
}

/** A reward model's score for each answer. Higher is more like the chosen answers. */
export const scoreWithRewardModel = (
  rewardModel: string,
  exchanges: Array<{ prompt: string | Message[]; answer: string }>,
  options: { offline?: boolean | undefined } = {},
  context: RunContext = {},
): Promise<number[]> =>
  withPool(options, context, (pool) => scoreAnswers(rewardModel, exchanges, pool, context));

/** Writes a whole model, with an adapter in its weights. */
export async function mergeAdapter(
  adapter: string,
  options: MergeAdapterOptions,
  context: RunContext = {},
): Promise<MergeResult> {
  checkGiven(options, 'out');
  const { out, model } = options;
  return withPool(options, context, (pool) => writeMerged({ adapter, out, model }, pool, context));
}
