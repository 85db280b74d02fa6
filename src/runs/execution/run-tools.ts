import { ElenchusError } from '../../core/errors.ts';
import { type Embedder, ModelError } from '../../core/model.ts';
import type { SetupContext } from '../../core/notices.ts';
import type { ModelPool } from '../../models/pool.ts';
import { checkPrices, type Plan } from '../planning/plan.ts';
import type { PineconeMemory } from './pinecone.ts';

/** What a run needs besides its chat models. Each is null when the run has no use for it. */
export interface RunTools {
  embedder: Embedder | null;
  guardEmbedder: Embedder | null;
  pinecone: PineconeMemory | null;
  pool: ModelPool;
}

async function openEmbedder(spec: string | null | undefined, plan: Plan): Promise<Embedder | null> {
  const embedder = spec ? await plan.roster.pool.openEmbedder(spec) : null;
  if (embedder) checkPrices([embedder], plan.limits);
  return embedder;
}

async function openPinecone(
  index: string,
  embedder: Embedder,
  context: SetupContext,
): Promise<PineconeMemory> {
  const { openPineconeMemory } = await import('./pinecone.ts');
  // An index has a fixed dimension, which only a vector can tell.
  const { vectors } = await embedder
    .embed(['dimension'], { signal: context.signal })
    .catch((error) => {
      if (!(error instanceof ModelError)) throw error;
      throw new ElenchusError('setup', `The embedder failed: ${error.message}`, { cause: error });
    });
  return openPineconeMemory(
    index,
    { embedder: embedder.name, dimension: vectors[0]?.length ?? 0 },
    context,
  );
}

export async function openTools(plan: Plan, context: SetupContext): Promise<RunTools> {
  const { memory, guard } = plan.settings;
  const embedder = await openEmbedder(memory?.embedder, plan);
  const index = memory?.vectorStore === 'pinecone' ? memory.name : null;
  return {
    pool: plan.roster.pool,
    embedder,
    guardEmbedder: await openEmbedder(guard?.embedder, plan),
    pinecone: index && embedder ? await openPinecone(index, embedder, context) : null,
  };
}
