import type { Notify } from '../core/notices.ts';
import type { SharedState } from '../core/shared-state.ts';
import type { Database } from './schema.ts';

/** A store opened to `read` is not made if it is absent. One that exists can still be written. */
export type Access = 'read' | 'write';

/** How a store behaves while its database is away. A folder needs none of it. */
export interface StoreContext {
  /** Ends the waiting. A database that answers can still be used. */
  signal?: AbortSignal | undefined;
  notify?: Notify | undefined;
  /** How long to wait: a minute by default. */
  patienceMs?: number | undefined;
}

export type Release = () => Promise<void>;

/** One lock for each name, which dies with its process. */
export interface Locks {
  /** Throws a `conflict` that names the holder. */
  acquire(name: string): Promise<Release>;
  isHeld(name: string): Promise<boolean>;
  /** Aborts if another process took a lock while the database was away. Writes fail from then on. */
  readonly lost: AbortSignal;
}

export interface StoredState extends SharedState {
  /** Removes every key that begins with the prefix. */
  clear(prefix: string): Promise<void>;
}

export type Work<T> = (db: Database) => Promise<T>;

/** What differs between a folder and a database. */
export interface Backend {
  db: Database;
  locks: Locks;
  shared: StoredState;
  transaction<T>(work: Work<T>, isRepeatable: boolean): Promise<T>;
  snapshot<T>(work: Work<T>): Promise<T>;
  /** Whether the store has been made, deleted or replaced since it was opened. */
  isReplaced(): Promise<boolean>;
  close(): Promise<void>;
}
