import { setTimeout as sleep } from 'node:timers/promises';
import { ElenchusError } from '../../core/errors.ts';
import type { StoreContext } from '../backend.ts';
import { asUsage, Interruption } from './errors.ts';

export interface PatienceSettings extends StoreContext {
  url: string;
}

export const PATIENCE_MS = 60_000;
const FIRST_PAUSE_MS = 25;
const LONGEST_PAUSE_MS = 500;
/** How long after giving up steps fail untried, so that winding down takes no time. */
const REST_MS = 2000;

/** For the whole process, since one command may open its store many times. */
const reached = new Set<string>();

/** Waits out a database's absence, by one clock for all of a store's steps. */
export class Patience {
  /** The latest failure, whether or not the database has come back since. */
  latest: { error: Interruption; at: number } | null = null;
  private readonly settings: PatienceSettings;
  private isClosed = false;
  private awaySince: number | null = null;
  private warnedAt = Number.NEGATIVE_INFINITY;
  private gaveUp: { error: ElenchusError; at: number } | null = null;

  constructor(settings: PatienceSettings) {
    this.settings = settings;
  }

  /** Repeats a step until no connection fails under it. A database never yet reached gets one try. */
  async persist<T>(step: () => Promise<T>): Promise<T> {
    let since = Number.POSITIVE_INFINITY;
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      if (this.gaveUp && performance.now() - this.gaveUp.at < REST_MS) throw this.gaveUp.error;
      try {
        const result = await step();
        reached.add(this.settings.url);
        this.awaySince = null;
        return result;
      } catch (error) {
        if (!(error instanceof Interruption) || this.isClosed) throw error;
        if (!reached.has(this.settings.url)) throw asUsage(error);
        since = Math.min(since, this.noteAbsence(error));
        this.checkTime(error, since);
      }
      await sleep(pause);
    }
  }

  close(): void {
    this.isClosed = true;
  }

  /** Gives the time at which the absence began. */
  private noteAbsence(error: Interruption): number {
    const { notify, signal, patienceMs = PATIENCE_MS } = this.settings;
    if (this.latest?.error !== error) this.latest = { error, at: performance.now() };
    // A crowded server may refuse many connections, and serve others in between.
    const isNews = this.awaySince === null && this.latest.at - this.warnedAt > patienceMs;
    if (isNews && !signal?.aborted) {
      this.warnedAt = this.latest.at;
      const message = `${error.message} Trying again for ${patienceMs / 1000} s.`;
      notify?.({ type: 'warning', message });
    }
    this.awaySince ??= performance.now();
    return this.awaySince;
  }

  private checkTime(cause: Interruption, since: number): void {
    const { signal, patienceMs = PATIENCE_MS } = this.settings;
    const at = performance.now();
    if (at - since < patienceMs && !signal?.aborted) return;
    const message = `${cause.message} Gave up after ${Math.round((at - since) / 1000)} s.`;
    this.gaveUp = { error: new ElenchusError('store', message, { cause }), at };
    throw this.gaveUp.error;
  }
}
