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
import { TrainingStopped } from '../../training/types.ts';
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

const START_ANEW =
  'A resume would fail in the same way. Start a new run with a lower lora.learningRate in the config.';

/** Makes the folder before anything is spent. Weights have no place in version control. */
export function prepareAdapterFolder(folder: string): void {
  onFile(folder, () => {
    mkdirSync(folder, { recursive: true });
    const ignoreFile = join(folder, '.gitignore');
    if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, '*\n');
  });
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
        { signal: parts.signal, documents: store.documents, onEvent: parts.context.onEvent },
      ).catch((error) => {
        if (!(error instanceof TrainingStopped)) throw error;
        const advice = error.isResumable ? '' : `\n${START_ANEW}`;
        throw new RunStopped('training', error.message + advice);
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
