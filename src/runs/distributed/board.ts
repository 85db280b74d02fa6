import { type SharedState, SILENCE_MS } from '../../core/shared-state.ts';

/*
 * Where coordinators and workers find each other. Other versions read these keys and fields in
 * order to refuse, so they never change.
 */

/** A run that wants workers. */
export interface Posting {
  run: string;
  runId: string;
  /** New at each start of the coordinator. */
  queue: string;
  build: string;
}

/** A worker that has looked at a posting. */
export interface Attendance {
  worker: string;
  /** Why it takes no tasks, if so. */
  refusal?: string;
}

/** How often each side shows that it is alive, and looks at the other. */
export const HEARTBEAT_MS = 500;

type Entries<Entry> = Array<{ id: string; seenAt: number; entry: Entry }>;

/** A list that keeps an entry only while its owner renews it. */
class Board<Entry> {
  private readonly shared: SharedState;
  private readonly key: string;

  constructor(shared: SharedState, key: string) {
    this.shared = shared;
    this.key = key;
  }

  /** Oldest first. */
  read(): Promise<Entry[]> {
    return this.change((entries) => entries);
  }

  async renew(id: string, entry: Entry): Promise<void> {
    await this.change((entries, seenAt) => {
      const place = entries.findIndex((other) => other.id === id);
      return place < 0
        ? [...entries, { id, seenAt, entry }]
        : entries.with(place, { id, seenAt, entry });
    });
  }

  async remove(id: string): Promise<void> {
    await this.change((entries) => entries.filter((other) => other.id !== id));
  }

  private change(apply: (live: Entries<Entry>, nowMs: number) => Entries<Entry>): Promise<Entry[]> {
    return this.shared.update<Entries<Entry>, Entry[]>(this.key, (entries = [], nowMs) => {
      const live = entries.filter(({ seenAt }) => nowMs - seenAt < SILENCE_MS);
      const state = apply(live, nowMs);
      return { state, result: state.map(({ entry }) => entry) };
    });
  }
}

export const postings = (shared: SharedState): Board<Posting> => new Board(shared, 'postings');

export const attendance = (shared: SharedState, runId: string): Board<Attendance> =>
  new Board(shared, `${runId}:attendance`);
