import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deriveSeed } from '../../core/random.ts';
import { isFileError } from '../../engines/atomic.ts';
import type { ModelPool } from '../../models/pool.ts';
import type { RunRow } from '../../store/run-table.ts';
import { onFile } from '../../store/sqlite.ts';
import type { Store } from '../../store/store.ts';
import { adapterDigest } from '../../training/adapters.ts';
import { train } from '../../training/train.ts';
import { type TrainingContext, TrainingStopped } from '../../training/types.ts';
import type { AdapterRecord } from '../adapter-records.ts';
import { LESSON_TRAINING, type LoraSettings } from '../planning/lora-settings.ts';
import type { CallerParts } from './caller.ts';
import { RunStopped } from './stop.ts';

export interface Lessons {
  /** The name of its training record. */
  name: string;
  model: string;
  version: number;
  lessons: string[];
  from: string | undefined;
  out: string;
}

export interface LessonTrainer {
  train(
    lessons: Lessons,
  ): Promise<Pick<AdapterRecord, 'digest' | 'tooLong' | 'lossBefore' | 'lossAfter'>>;
  /** Null if the folder holds no adapter. */
  digestOf(folder: string): Promise<string | null>;
}

const PROGRESS_MS = 15_000;

/** Makes the folder before anything is spent. Weights have no place in version control. */
export function prepareAdapterFolder(folder: string): void {
  onFile(folder, () => {
    mkdirSync(folder, { recursive: true });
    const ignoreFile = join(folder, '.gitignore');
    if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, '*\n');
  });
}

function asNotices({ context }: CallerParts): TrainingContext['onEvent'] {
  let toldAt = Date.now();
  return (event) => {
    if (event.type === 'training-started' || event.type === 'training-finished') return;
    if (event.type !== 'training-step') return context.onEvent?.(event);
    if (Date.now() - toldAt < PROGRESS_MS) return;
    toldAt = Date.now();
    const message = `${event.name}: step ${event.step} of ${event.steps}, loss ${event.metrics.loss?.toFixed(2)}`;
    context.onEvent?.({ type: 'notice', message });
  };
}

/** Trains on lessons as plain text, in the worker that also generates the run's turns. */
export function lessonTrainer(
  {
    store,
    run,
    pool,
    settings,
  }: { store: Store; run: RunRow; pool: ModelPool; settings: LoraSettings },
  parts: CallerParts,
): LessonTrainer {
  return {
    async train({ lessons, version, ...job }) {
      // An adapter that is continued keeps its own shape.
      const { rank, alpha, ...shapeless } = LESSON_TRAINING;
      const isContinued = (job.from ?? pool.trainable(job.model).adapter) !== undefined;
      const { before, after, rows } = await train(
        {
          ...job,
          method: 'sft',
          partOf: run.name,
          rows: lessons.map((text) => ({ text })),
          settings: {
            ...shapeless,
            ...(!isContinued && { rank, alpha }),
            seed: deriveSeed(parts.seed, 'adapter', version),
            ...settings.training,
          },
        },
        pool,
        { signal: parts.signal, documents: store.documents, onEvent: asNotices(parts) },
      ).catch((error) => {
        throw error instanceof TrainingStopped ? new RunStopped('training', error.message) : error;
      });
      return {
        digest: await adapterDigest(job.out),
        tooLong: rows.training.tooLong,
        lossBefore: before.loss ?? null,
        lossAfter: after.loss ?? null,
      };
    },

    digestOf: (folder) =>
      adapterDigest(folder).catch((error) => {
        if (isFileError(error)) return null;
        throw error;
      }),
  };
}
