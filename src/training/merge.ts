import { existsSync, rmdirSync } from 'node:fs';
import { ElenchusError } from '../core/errors.ts';
import { createAtomically } from '../engines/atomic.ts';
import { WorkerError } from '../engines/worker-protocol.ts';
import { absolutePath } from '../models/local/model-source.ts';
import type { ModelPool } from '../models/pool.ts';
import { baseModelOf, readAdapter } from './adapters.ts';
import type { TrainingContext } from './types.ts';
import { isTaken } from './workspace.ts';

export interface MergeResult {
  adapter: string;
  model: string;
  out: string;
}

/** Writes a whole model with the adapter in its weights. The model is by default the adapter's own. */
export async function writeMerged(
  wanted: { adapter: string; out: string; model?: string | undefined },
  pool: ModelPool,
  { signal }: Pick<TrainingContext, 'signal'> = {},
): Promise<MergeResult> {
  const found = readAdapter(wanted.adapter);
  const { folder: adapter, isReward } = found;
  const model = wanted.model ?? baseModelOf(found);
  const out = absolutePath(wanted.out);
  if (isTaken(out)) throw new ElenchusError('conflict', `${out} exists. Merge into a new folder.`);
  const { worker, folder } = await pool.openWeights(model);
  await createAtomically(out, async (draft) => {
    await worker
      .work('merge', { folder, adapter, isReward, out: draft }, { signal })
      .catch((error: unknown) => {
        if (!(error instanceof WorkerError)) throw error;
        throw new ElenchusError('setup', `Cannot merge ${adapter}: ${error.message}`);
      });
    if (existsSync(out)) rmdirSync(out);
  });
  return { adapter, model, out };
}
