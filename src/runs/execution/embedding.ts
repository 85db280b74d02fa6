import { randomUUID } from 'node:crypto';
import { type Embedder, type Embeddings, ModelError } from '../../core/model.ts';
import { digest } from '../../core/random.ts';
import { isLocalSpec } from '../../models/spec.ts';
import type { Store } from '../../store/store.ts';
import { costOf } from './budget.ts';
import type { CallerParts } from './caller.ts';
import type { Bill } from './spending.ts';
import { RunStopped } from './stop.ts';

export type Embed = (text: string) => Promise<Float32Array>;

type Billing = Pick<CallerParts, 'runId' | 'budget' | 'signal'>;

/** The journal's position for calls that belong to no one item. */
const NO_ITEM = -1;

/** An embedder within a run: its failure stops the run, and if it is hosted its calls count. */
export function billed(
  embedder: Embedder,
  store: Store,
  { runId, budget, signal }: Billing,
): Embedder {
  const { name, price } = embedder;

  async function compute(texts: string[]): Promise<Embeddings> {
    try {
      return await embedder.embed(
        texts.map((text) => text.toWellFormed()),
        { signal },
      );
    } catch (error) {
      // To go on without a vector would change what the debaters are shown.
      if (!(error instanceof ModelError)) throw error;
      throw new RunStopped('model', `The embedder failed: ${error.message}`);
    }
  }

  async function computeAndBill(texts: string[]): Promise<Embeddings> {
    const worst = costOf(
      { inputTokens: Buffer.byteLength(texts.join(' ')), outputTokens: 0 },
      price,
    );
    const settle = await budget.reserve(name, () => worst ?? 0, signal);
    let bill: Bill | null = null;
    try {
      const embeddings = await compute(texts);
      const usage = { inputTokens: embeddings.inputTokens, outputTokens: 0 };
      const cost = costOf(usage, price);
      bill = { cost: cost ?? 0 };
      await store.journal.record(runId, NO_ITEM, {
        key: randomUUID(),
        requestHash: digest(texts).slice(0, 32),
        model: name,
        purpose: 'embed',
        result: { status: 'ok', text: '', usage },
        cost,
      });
      return embeddings;
    } finally {
      await settle(bill);
    }
  }

  return { ...embedder, embed: isLocalSpec(name) ? compute : computeAndBill };
}

/** Embeds each text once for all the runs of a store. */
export function cachedEmbedding(embedder: Embedder, store: Store, billing: Billing): Embed {
  const { identity, embed } = billed(embedder, store, billing);
  const inFlight = new Map<string, Promise<Float32Array>>();

  async function lookUp(text: string): Promise<Float32Array> {
    const stored = await store.embeddings.find(embedder, text);
    if (stored) return stored;
    const vector = (await embed([text])).vectors[0] as Float32Array;
    await store.embeddings.put(identity, text, vector);
    return vector;
  }

  return (text) => {
    const vector = inFlight.get(text) ?? lookUp(text).finally(() => inFlight.delete(text));
    inFlight.set(text, vector);
    return vector;
  };
}
