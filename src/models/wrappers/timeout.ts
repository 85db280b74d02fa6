import { type Embedder, type Model, ModelError } from '../../core/model.ts';
import { around } from './around.ts';
import { LONGEST_TIMER_MS } from './sleep.ts';

/** Ends an attempt at the timeout or on an abort, even if the callee ignores its signal. */
export function withTimeout<T extends Model | Embedder>(callee: T, seconds?: number): T {
  const limitMs = Math.min((seconds || Number.POSITIVE_INFINITY) * 1000, LONGEST_TIMER_MS);
  return around(callee, (attempt, options) => {
    const { signal } = options;
    const controller = new AbortController();
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      let isOver = false;
      const release = (): void => {
        isOver = true;
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
      };
      const stop = (reason: unknown): void => {
        release();
        reject(reason);
        controller.abort(reason);
      };
      const onAbort = (): void => stop(signal?.reason);
      const expire = (): void => {
        const message = `${callee.name} timed out after ${seconds} s; --timeout raises the limit`;
        stop(new ModelError('transient', message));
      };
      let timer = setTimeout(expire, limitMs);
      let leftMs = limitMs;
      let runningSince: number | undefined = performance.now();
      const onWait = (isWaiting: boolean): void => {
        if (isOver) return;
        clearTimeout(timer);
        if (runningSince !== undefined) leftMs -= performance.now() - runningSince;
        runningSince = isWaiting ? undefined : performance.now();
        if (!isWaiting) timer = setTimeout(expire, Math.max(0, leftMs));
      };
      signal?.addEventListener('abort', onAbort);
      attempt({ ...options, signal: controller.signal, onWait })
        .finally(release)
        .then(resolve, reject);
    });
  });
}
