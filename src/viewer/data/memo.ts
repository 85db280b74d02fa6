interface Entry<Value> {
  stamp: string;
  value: Promise<Value>;
  /** Until when the value may stand in for a newer one. */
  restsUntil: number;
}

/** Work that is quicker than this is simply done again. */
export const SLOW_MS = 100;
const REST_PER_WORK = 4;

/** Remembers the last few results of slow work, each until its stamp changes. */
export class Memo<Value> {
  private readonly size: number;
  private readonly entries = new Map<string, Entry<Value>>();

  constructor(size: number) {
    this.size = size;
  }

  /**
   * Askers that come while the work is under way share it, and a failure is not remembered. With
   * `mayLag`, for a run that is going on, slow work is not done again until it has rested.
   */
  get(key: string, stamp: string, work: () => Promise<Value>, mayLag = false): Promise<Value> {
    const known = this.entries.get(key);
    const isUsable =
      known && (known.stamp === stamp || (mayLag && performance.now() < known.restsUntil));
    const entry = isUsable ? known : this.start(key, stamp, work);
    this.entries.delete(key);
    this.entries.set(key, entry);
    if (this.entries.size > this.size) this.entries.delete(this.entries.keys().next().value ?? '');
    return entry.value;
  }

  has(key: string, stamp: string): boolean {
    return this.entries.get(key)?.stamp === stamp;
  }

  private start(key: string, stamp: string, work: () => Promise<Value>): Entry<Value> {
    const start = performance.now();
    const entry = { stamp, value: work(), restsUntil: Number.POSITIVE_INFINITY };
    entry.value.then(
      () => {
        const spent = performance.now() - start;
        entry.restsUntil = spent < SLOW_MS ? 0 : performance.now() + REST_PER_WORK * spent;
      },
      () => this.entries.get(key) === entry && this.entries.delete(key),
    );
    return entry;
  }
}
