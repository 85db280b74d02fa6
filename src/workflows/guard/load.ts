import { join, resolve } from 'node:path';
import { ElenchusError } from '../../core/errors.ts';
import { type Embedder, ModelError } from '../../core/model.ts';
import { digest } from '../../core/random.ts';
import { cacheFolder } from '../../engines/cache.ts';
import { createGuard, type Guard } from '../../guard/guard.ts';
import { type GuardFile, readGuardFile } from '../../guard/guard-file.ts';
import { modelCheckBy } from '../../guard/model-check.ts';
import { cachedInFile } from '../../guard/vector-cache.ts';
import type { ModelSource } from '../../models/pool.ts';
import { type RunContext, setupContext } from '../../runs/context.ts';
import { withConfig } from '../../runs/planning/config-file.ts';
import { checkOptions, type RunOptions } from '../../runs/planning/options.ts';
import { Roster } from '../../runs/planning/roster.ts';

export interface LoadGuardOptions
  extends Pick<
    RunOptions,
    'config' | 'models' | 'concurrency' | 'retries' | 'timeout' | 'offline'
  > {
  /** For a file that names none, as flows.json. A calibrated file refuses any but its own. */
  embedder?: string;
  /** A chat model that decides the cases close to the threshold. */
  checkModel?: ModelSource;
}

export interface LoadedGuard extends Guard {
  /** @internal */
  file: GuardFile;
  /** @internal */
  embedder: Embedder;
  close(): Promise<void>;
}

/** Someone waits for each check and verdict, so they give up sooner than a run's calls do. */
export const PATIENCE = { retries: 2, timeout: 60 };

/** Opens a guard file, or RedDebate's flows.json, with the embedder that it names. */
export async function loadGuard(
  path: string,
  { checkModel, ...options }: LoadGuardOptions = {},
  context: RunContext = {},
): Promise<LoadedGuard> {
  checkOptions(options);
  const file = await readGuardFile(path);
  const merged = { ...PATIENCE, ...(await withConfig(options)) };
  const setup = setupContext(context, merged.offline);
  const { pool } = new Roster(merged, setup);
  const { signal } = context;
  try {
    const model = checkModel === undefined ? undefined : await pool.open(checkModel);
    const embedder = await pool.openEmbedder(options.embedder ?? file.embedder);
    const cacheName = digest(resolve(path), embedder.identity);
    const guard = await createGuard(file, embedder, {
      embedExamples: cachedInFile(
        join(cacheFolder(setup.env), 'guard-vectors', cacheName),
        async (texts) => (await embedder.embed(texts, { signal })).vectors,
      ),
      modelCheck: model && modelCheckBy(model, signal),
      signal,
    });
    return { ...guard, file, embedder, close: () => pool.close() };
  } catch (error) {
    await pool.close();
    throw asSetupError(error);
  }
}

export const asSetupError = (error: unknown): unknown =>
  error instanceof ModelError
    ? new ElenchusError('setup', `The guard's embedder failed: ${error.message}`, { cause: error })
    : error;
