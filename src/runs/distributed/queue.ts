import {
  createPostgresBackend,
  type JobProgress,
  type PostgresQueueBackend,
  Queue,
  Worker,
} from 'bullmq';
import { ElenchusError, messageOf } from '../../core/errors.ts';
import type { ItemWork } from '../execution/debate-item.ts';
import { SILENCE_MS } from '../execution/spending.ts';
import type { Stop } from '../execution/stop.ts';

/** One item, with its lessons already chosen. */
export interface Task extends Pick<ItemWork, 'item' | 'lessons' | 'repairs'> {
  position: number;
}

/** What a worker hands back. The replies themselves are in the journal. */
export interface Receipt {
  /** Those made, and not replayed. */
  calls: number;
  warnings: string[];
  /** Where each model answered. */
  endpoints: Array<[string, string]>;
  /** Why the whole run has to stop, if it does. */
  stop?: Stop;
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

const connectionTo = (url: string, migrate: boolean): Connection => ({
  connectionString: url,
  schema: 'elenchus_queue',
  migrate,
  max: 2,
  keepAlive: true,
  connectionTimeoutMillis: 10_000,
  query_timeout: 30_000,
});

/** The store's own statements report a database that stays away, so these errors are not told. */
const ignore = (): void => {};

export function queueFault(cause: unknown): never {
  throw new ElenchusError('store', `Cannot use the queue: ${messageOf(cause)}`, { cause });
}

/** Makes the queue's tables if they are absent. */
export async function openQueue(url: string, name: string): Promise<TaskQueue> {
  const options = { connection: connectionTo(url, true) };
  const queue: TaskQueue = new Queue(name, options, createPostgresBackend);
  queue.on('error', ignore);
  await queue.waitUntilReady().catch(async (cause) => {
    await queue.close().catch(ignore);
    queueFault(cause);
  });
  return queue;
}

export async function removeQueue(url: string, name: string): Promise<void> {
  const queue = await openQueue(url, name);
  await queue
    .obliterate({ force: true })
    .catch(queueFault)
    .finally(() => queue.close());
}

export function openWorker(
  url: string,
  name: string,
  concurrency: number,
  processor: ConstructorParameters<typeof Worker<string, string>>[1],
): TaskWorker {
  const worker: TaskWorker = new Worker(
    name,
    processor,
    {
      connection: connectionTo(url, false),
      concurrency,
      lockDuration: SILENCE_MS,
      stalledInterval: 1000,
      runRetryDelay: 500,
      drainDelay: 1,
    },
    createPostgresBackend,
  );
  return worker.on('error', ignore);
}
