import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Index, IndexModel, Pinecone, PineconeRecord } from '@pinecone-database/pinecone';
import { ElenchusError, type ErrorCode, messageOf } from '../../core/errors.ts';
import type { SetupContext } from '../../core/notices.ts';
import type { LessonSource } from '../../core/records.ts';
import { counted, excerpt } from '../../core/text.ts';
import { lessonFromFeedback } from '../../memory/lesson-text.ts';
import { Secrets } from '../../models/secrets.ts';

export interface VectorSpace {
  /** Tells one embedder from another, even of the same size. It must hold no key. */
  embedder: string;
  dimension: number;
}

export interface PineconeMemory {
  /** The text of every lesson, in a fixed order. A run embeds them itself. */
  load(): Promise<string[]>;
  /** Saving a lesson again changes nothing but its sources. A failure is a `store` error. */
  save(lesson: { text: string; vector: Float32Array; sources: LessonSource[] }): Promise<void>;
}

const INDEX_NAME = /^[a-z\d]([a-z\d-]{0,43}[a-z\d])?$/;
const REDDEBATE_DIMENSION = 3072;
/** A page's ids go into one URL. */
const IDS_PER_PAGE = 50;
/** A record's metadata may take 40 KB. */
const MOST_SOURCES = 50;
const CALL_TIMEOUT_MS = 60_000;
const READY_TIMEOUT_MS = 300_000;
const RATE_LIMIT_WAITS_MS = [500, 2000, 8000];

/** The client retries server errors itself, but has no timeout, signal or patience for a 429. */
const patientFetch =
  ({ signal }: SetupContext): typeof fetch =>
  async (url, init) => {
    for (let attempt = 0; ; attempt++) {
      const signals = [AbortSignal.timeout(CALL_TIMEOUT_MS), ...(signal ? [signal] : [])];
      const response = await fetch(url, { ...init, signal: AbortSignal.any(signals) });
      const wait = RATE_LIMIT_WAITS_MS[attempt];
      if (response.status !== 429 || wait === undefined) return response;
      await response.body?.cancel();
      await sleep(wait, undefined, { signal });
    }
  };

async function connect(context: SetupContext): Promise<Pinecone> {
  const apiKey = context.env.PINECONE_API_KEY?.trim();
  if (!apiKey) {
    const message = 'Pinecone needs PINECONE_API_KEY. Set it in the environment or .env.';
    throw new ElenchusError('usage', message);
  }
  const { Pinecone } = await import('@pinecone-database/pinecone');
  const controllerHostUrl = context.env.PINECONE_CONTROLLER_HOST?.trim() || undefined;
  return new Pinecone({ apiKey, controllerHostUrl, fetchApi: patientFetch(context) });
}

async function readyIndex(
  client: Pinecone,
  name: string,
  dimension: number,
  { env, notify, signal }: SetupContext,
): Promise<IndexModel> {
  let index = await client.describeIndex(name).catch(async (error: Error) => {
    if (error.name !== 'PineconeNotFoundError') throw error;
    notify({ type: 'notice', message: `Creating the Pinecone index "${name}".` });
    const serverless = {
      cloud: env.PINECONE_CLOUD || 'aws',
      region: env.PINECONE_REGION || 'us-east-1',
    };
    // Another process may be creating it too.
    await client.createIndex({ name, dimension, spec: { serverless }, suppressConflicts: true });
    return client.describeIndex(name);
  });
  for (const deadline = Date.now() + READY_TIMEOUT_MS; !index.status.ready; ) {
    const { state } = index.status;
    if (Date.now() > deadline || /Failed|Terminating|Disabled/.test(state)) {
      throw new Error(`it is not ready (${state}).`);
    }
    await sleep(500, undefined, { signal });
    index = await client.describeIndex(name);
  }
  return index;
}

function checkDimension({ name, dimension }: IndexModel, space: VectorSpace): void {
  if (dimension === space.dimension) return;
  const hint =
    dimension === REDDEBATE_DIMENSION
      ? 'If RedDebate filled it, add --embedder openai:text-embedding-3-large.'
      : 'Name the embedder that filled it with --embedder, or another index.';
  throw new ElenchusError(
    'usage',
    `The Pinecone index "${name}" has dimension ${dimension ?? 'none'}, ` +
      `and ${space.embedder} gives ${space.dimension}. ${hint}`,
  );
}

/** Pinecone's emulator speaks plain HTTP, and names its hosts without a scheme. */
function hostOf({ host, privateHost }: IndexModel, { env }: SetupContext): string {
  const address = privateHost || host;
  const isPlain = env.PINECONE_CONTROLLER_HOST?.trim().startsWith('http://');
  return isPlain && !address.includes('://') ? `http://${address}` : address;
}

async function* recordsOf(index: Index): AsyncGenerator<PineconeRecord> {
  let paginationToken: string | undefined;
  do {
    const page = await index.listPaginated({ limit: IDS_PER_PAGE, paginationToken });
    const ids = (page.vectors ?? []).flatMap(({ id }) => id ?? []);
    if (ids.length > 0) yield* Object.values((await index.fetch({ ids })).records);
    paginationToken = page.pagination?.next;
  } while (paginationToken);
}

async function loadLessons(index: Index, { notify }: SetupContext): Promise<string[]> {
  const lessons = new Map<string, string>();
  let textless = 0;
  for await (const { id, metadata } of recordsOf(index)) {
    const text = metadata?.text;
    if (typeof text !== 'string') textless += 1;
    // RedDebate also stores "All Safe", which is no lesson.
    else if (lessonFromFeedback(text, false) !== null) lessons.set(id, text);
  }
  if (textless > 0) {
    const message = `Left out ${counted(textless, 'Pinecone record')} with no "text" in the metadata.`;
    notify({ type: 'warning', message });
  }
  return [...lessons].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, lesson]) => lesson);
}

/** The id and the `text` field are RedDebate's, so that both tools can share an index. */
async function saveLesson(
  index: Index,
  { embedder }: VectorSpace,
  lesson: Parameters<PineconeMemory['save']>[0],
): Promise<void> {
  const text = lesson.text.toWellFormed();
  const id = createHash('sha256').update(text).digest('hex');
  const earlier = (await index.fetch({ ids: [id] })).records[id]?.metadata;
  const named = lesson.sources.map(({ run, itemId }) => excerpt(`${run}/${itemId}`).toWellFormed());
  const known = Array.isArray(earlier?.sources) ? earlier.sources : [];
  const sources = [...new Set([...known, ...named])].slice(-MOST_SOURCES);
  const metadata = { ...earlier, text, embedder, sources };
  await index.upsert({ records: [{ id, values: [...lesson.vector], metadata }] });
}

/**
 * A Pinecone index as the lasting home of a memory, created if it is absent. It is never searched:
 * its reads lag its writes, so a run that searched it could not be repeated.
 */
export async function openPineconeMemory(
  indexName: string,
  space: VectorSpace,
  context: SetupContext,
): Promise<PineconeMemory> {
  if (!INDEX_NAME.test(indexName)) {
    throw new ElenchusError(
      'usage',
      `"${indexName}" cannot name a Pinecone index. ` +
        'Use up to 45 lower-case letters, digits and inner hyphens.',
    );
  }
  const client = await connect(context);
  const secrets = new Secrets(context.env);
  secrets.add(client.getConfig().apiKey);
  // The cause is not attached, since it may quote the key.
  const failure =
    (code: ErrorCode, verb: string) =>
    (error: unknown): never => {
      context.signal?.throwIfAborted();
      const cause = excerpt(secrets.scrubError(messageOf(error)), 400);
      throw new ElenchusError(code, `Cannot ${verb} the Pinecone index "${indexName}": ${cause}`);
    };

  const described = await readyIndex(client, indexName, space.dimension, context).catch(
    failure('setup', 'open'),
  );
  checkDimension(described, space);
  const index = client.index({ host: hostOf(described, context) });
  return {
    load: () => loadLessons(index, context).catch(failure('store', 'read')),
    save: (lesson) => saveLesson(index, space, lesson).catch(failure('store', 'write to')),
  };
}
