import { stat } from 'node:fs/promises';

const POLL_MS = 500;
/** A good file fails to load too while its embedder or store is down. The wait doubles each time. */
const FIRST_RETRY_MS = 5000;
const LONGEST_RETRY_MS = 300_000;

interface Closable {
  close(): Promise<void>;
}

export interface ReloadParts<Value> {
  path: string;
  load(): Promise<Value>;
  onReload(value: Value): void;
  onFailure(error: unknown): void;
}

interface Edition<Value> {
  value: Value;
  work: Set<Promise<unknown>>;
}

/** Polled, since change events miss a swapped symbolic link and a network disk. */
const signatureOf = (path: string): Promise<string> =>
  stat(path).then(
    ({ ino, size, mtimeMs, ctimeMs }) => [ino, size, mtimeMs, ctimeMs].join(),
    () => 'missing',
  );

async function retire({ value, work }: Edition<Closable>): Promise<void> {
  await Promise.allSettled(work);
  await value.close();
}

/** A value that is loaded again when its file changes. Work ends on the value that it began with. */
export class Reloading<Value extends Closable> {
  private readonly parts: ReloadParts<Value>;
  private edition: Edition<Value>;
  private signature: string;
  private retry: { waitMs: number; at: number } | null = null;
  private polling: Promise<void> | undefined;
  private readonly retiring = new Set<Promise<void>>();
  private readonly timer: NodeJS.Timeout;

  private constructor(parts: ReloadParts<Value>, value: Value, signature: string) {
    this.parts = parts;
    this.edition = { value, work: new Set() };
    this.signature = signature;
    this.timer = setInterval(() => {
      this.polling ??= this.poll().finally(() => {
        this.polling = undefined;
      });
    }, POLL_MS).unref();
  }

  static async open<Value extends Closable>(parts: ReloadParts<Value>): Promise<Reloading<Value>> {
    // Taken first, so that a change during the load is not missed.
    const signature = await signatureOf(parts.path);
    return new Reloading(parts, await parts.load(), signature);
  }

  get current(): Value {
    return this.edition.value;
  }

  /** True while the file on disk is one that could not be loaded. */
  get isStale(): boolean {
    return this.retry !== null;
  }

  use<Result>(task: (value: Value) => Promise<Result>): Promise<Result> {
    const { value, work } = this.edition;
    const result = task(value).finally(() => work.delete(result));
    work.add(result);
    return result;
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.polling;
    await Promise.all([retire(this.edition), ...this.retiring]);
  }

  private async poll(): Promise<void> {
    const { path, load, onReload, onFailure } = this.parts;
    const signature = await signatureOf(path);
    const isNew = signature !== this.signature;
    const { retry } = this;
    if (!isNew && !(retry && performance.now() >= retry.at)) return;
    this.signature = signature;
    try {
      this.replace(await load());
      this.retry = null;
      onReload(this.current);
    } catch (error) {
      const waitMs =
        retry && !isNew ? Math.min(2 * retry.waitMs, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
      this.retry = { waitMs, at: performance.now() + waitMs };
      if (isNew) onFailure(error);
    }
  }

  private replace(value: Value): void {
    // An old value that fails to close has no bearing on the new one.
    const retired: Promise<void> = retire(this.edition)
      .catch(() => {})
      .finally(() => this.retiring.delete(retired));
    this.retiring.add(retired);
    this.edition = { value, work: new Set() };
  }
}
