import {
  createPostgresBackend,
  type JobProgress,
  type PostgresQueueBackend,
  Queue,
  SchemaMigrationRequiredError,
  Worker,
} from 'bullmq';
import type { ElenchusError } from '../../core/errors.ts';
import { SILENCE_MS } from '../../core/shared-state.ts';
import type { StoreContext } from '../../store/backend.ts';
import { addressOf } from '../../store/postgres/address.ts';
import { storeError } from '../../store/postgres/errors.ts';
import { Patience } from '../../store/postgres/patience.ts';
import type { ItemWork } from '../execution/debate-item.ts';
import type { Stop } from '../execution/stop.ts';

/** What a job of the queue holds: one item, with its lessons already chosen. */
export interface Task extends Pick<ItemWork, 'item' | 'lessons' | 'repairs'> {
  position: number;
}

/** What a worker hands back. The replies themselves are in the journal. */
export interface TaskResult {
  /** Those made, and not replayed. */
  calls: number;
  warnings: string[];
  /** Where each model answered. */
  endpoints: Array<[string, string]>;
  /** Why the whole run has to stop, if it does. */
  stop?: Stop;
}

/** The database that holds the queue, and how to wait for it. */
export interface QueuePlace extends StoreContext {
  url: string;
  name: string;
}

type Connection = Parameters<typeof createPostgresBackend>[1]['connection'];

/** A task travels as JSON text, since `jsonb` refuses NUL and reorders keys. */
export type TaskQueue = Queue<
  string,
  string,
  string,
  string,
  string,
  string,
  PostgresQueueBackend,
  Connection
>;
export type TaskWorker = Worker<
  string,
  string,
  string,
  PostgresQueueBackend,
  JobProgress,
  Connection
>;

function connectionTo(url: string, migrate: boolean): Connection {
  // Left in the URL, `options` would replace those by which BullMQ finds its schema.
  const [base, query] = url.split(/\?(.*)/s);
  const parameters = new URLSearchParams(query);
  const options = parameters.get('options') ?? process.env.PGOPTIONS;
  parameters.delete('options');
  return {
    connectionString: `${base}?${parameters}`,
    options,
    schema: 'elenchus_queue',
    migrate,
    max: 2,
    keepAlive: true,
    connectionTimeoutMillis: 10_000,
    query_timeout: 30_000,
  };
}

export const queueError = (url: string, cause: unknown): ElenchusError =>
  storeError(addressOf(url), cause);

/** The store's own statements report a database that stays away, so these errors are not told. */
const ignore = (): void => {};

/** BullMQ never gets over a first connection that failed, so each try makes a new client. */
function connected<Client extends TaskQueue | TaskWorker>(
  place: QueuePlace,
  make: () => Client,
): Promise<Client> {
  return new Patience(place).persist(async () => {
    const client = make();
    try {
      await client.waitUntilReady();
      return client;
    } catch (cause) {
      await client.close().catch(ignore);
      throw cause instanceof SchemaMigrationRequiredError ? cause : queueError(place.url, cause);
    }
  });
}

function queueAt({ url, name }: QueuePlace, migrate: boolean): TaskQueue {
  const options = { connection: connectionTo(url, migrate) };
  const queue: TaskQueue = new Queue(name, options, createPostgresBackend);
  return queue.on('error', ignore);
}

/** Makes the queue's tables if they are absent. */
export const openQueue = (place: QueuePlace): Promise<TaskQueue> =>
  connected(place, () => queueAt(place, true));

export async function removeQueue(place: QueuePlace): Promise<void> {
  const queue = await connected(place, () => queueAt(place, false)).catch((error: unknown) => {
    // A store that was restored from a backup has no queues.
    if (!(error instanceof SchemaMigrationRequiredError)) throw error;
  });
  await queue
    ?.obliterate({ force: true })
    .catch((cause: unknown) => Promise.reject(queueError(place.url, cause)))
    .finally(() => queue.close());
}

/** It takes no task until it is told to `run`. */
export function openWorker(
  place: QueuePlace,
  concurrency: number,
  processor: ConstructorParameters<typeof Worker<string, string>>[1],
): Promise<TaskWorker> {
  const options = {
    connection: connectionTo(place.url, false),
    concurrency,
    autorun: false,
    lockDuration: SILENCE_MS,
    stalledInterval: 1000,
    runRetryDelay: 500,
    drainDelay: 1,
  };
  return connected(place, () => {
    const worker: TaskWorker = new Worker(place.name, processor, options, createPostgresBackend);
    return worker.on('error', ignore);
  }).catch((error: unknown) => {
    throw error instanceof SchemaMigrationRequiredError ? queueError(place.url, error) : error;
  });
}
