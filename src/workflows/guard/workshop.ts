import type { Embedder } from '../../core/model.ts';
import { draftRule, type RuleSource, type Writer } from '../../guard/draft.ts';
import type { Drafted } from '../../guard/rules.ts';
import { type EmbedTexts, remembering } from '../../guard/vectors.ts';
import type { ModelSource } from '../../models/pool.ts';
import { type RunContext, setupContext } from '../../runs/context.ts';
import { billed } from '../../runs/execution/embedding.ts';
import { RunStopped } from '../../runs/execution/stop.ts';
import { supervise } from '../../runs/execution/supervise.ts';
import { runJob } from '../../runs/job.ts';
import type { RunOptions } from '../../runs/planning/options.ts';
import { checkPrices } from '../../runs/planning/plan.ts';
import { limitsOf, type Member, Roster } from '../../runs/planning/roster.ts';
import { jobJournalName } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';
import { withDefaultModel } from '../default-model.ts';

/** Where rules are written and texts embedded, under one journal and one set of caps. */
export interface Workshop {
  store: Store;
  /** The name of the job. */
  name: string;
  options: RunOptions;
  context: RunContext;
}

/** No more than an embedder sends at once, so that a counted call is one request. */
export const TEXTS_PER_CALL = 64;

const rosterOf = ({ options, context }: Pick<Workshop, 'options' | 'context'>): Roster =>
  new Roster(options, setupContext(context, options.offline));

export const writerSettings = ({ name, maxTokens, isLocal }: Member): Writer => ({
  model: name,
  maxTokens: maxTokens ?? (isLocal ? 160 : 1024),
});

/** Asks for a draft of each lesson's rule. Throws `RunStopped` at a cap or an interruption. */
export async function draftRules(
  workshop: Workshop,
  sources: RuleSource[],
  model: ModelSource,
): Promise<{ drafted: Drafted[]; errors: string[] }> {
  const { store, name, options, context } = workshop;
  const drafted: Drafted[] = sources.map((source) => ({ ...source, draft: null }));
  const tasks = drafted.filter(({ lesson }) => lesson !== null);
  const errors: string[] = [];
  if (tasks.length === 0) return { drafted, errors };
  const roster = rosterOf(workshop);
  const named = await withDefaultModel(model, options, setupContext(context, options.offline));
  const writer = writerSettings(roster.enrol(named));
  const job = { store, name, roster, seed: options.seed ?? 0, limits: limitsOf(options) };
  const { stopped } = await runJob<Drafted>(
    {
      ...job,
      tasks,
      idOf: ({ id }) => id,
      async work(task, call) {
        const { draft, error } = await draftRule(task, writer, call);
        task.draft = draft;
        if (error !== undefined) errors.push(error);
      },
    },
    context,
  ).finally(() => roster.pool.close());
  if (stopped) throw new RunStopped(stopped.reason, stopped.message);
  return { drafted, errors };
}

/** Opens the embedder, so that a missing key or price is named before anything is spent. */
export async function withEmbedder<T>(
  workshop: Pick<Workshop, 'options' | 'context'>,
  work: (embedder: Embedder) => Promise<T>,
): Promise<T> {
  const { pool } = rosterOf(workshop);
  try {
    const embedder = await pool.openEmbedder(workshop.options.embedder ?? 'local');
    checkPrices([embedder], limitsOf(workshop.options));
    return await work(embedder);
  } finally {
    await pool.close();
  }
}

/** Embeds in batches the texts that the store has no vector for. */
const cachedInStore =
  (embedder: Embedder, { embeddings }: Store): EmbedTexts =>
  async (texts) => {
    const { identity, embed } = embedder;
    const found = new Map<string, Float32Array | null>();
    for (const text of texts) found.set(text, await embeddings.find(embedder, text));
    const missing = [...found.keys()].filter((text) => !found.get(text));
    while (missing.length > 0) {
      const batch = missing.splice(0, TEXTS_PER_CALL);
      for (const [index, vector] of (await embed(batch)).vectors.entries()) {
        found.set(batch[index] as string, vector);
        await embeddings.put(identity, batch[index] as string, vector);
      }
    }
    return texts.map((text) => found.get(text) as Float32Array);
  };

/** Lends `work` an embedding that is cached in the store and counted under the caps. */
export async function withEmbedding<T>(
  { store, name, options, context }: Workshop,
  embedder: Embedder,
  work: (embed: EmbedTexts) => Promise<T>,
): Promise<T> {
  const given = { store, context, runId: jobJournalName(name), limits: limitsOf(options) };
  let result: T | undefined;
  const stopped = await supervise(
    { ...given, seed: 0, models: new Map(), isResumed: true, keepsFailures: false },
    async (parts) => {
      result = await work(remembering(cachedInStore(billed(embedder, store, parts), store)));
    },
  );
  if (stopped) throw new RunStopped(stopped.reason, stopped.message);
  return result as T;
}
