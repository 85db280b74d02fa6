import PQueue from 'p-queue';
import type { CallOptions } from '../../core/model.ts';

export interface CallQueue {
  /** An abort drops a waiting task at once. A running task must stop itself. */
  run<T>(task: () => Promise<T>, options?: CallOptions): Promise<T>;
  onIdle(): Promise<void>;
}

export function callQueue(concurrency: number): CallQueue {
  const queue = new PQueue({ concurrency });
  return {
    async run(task, { signal, priority = 0, onWait } = {}) {
      signal?.throwIfAborted();
      // Given the caller's own signal, p-queue would start the next task while this one still ran.
      const waiting = new AbortController();
      const stopWaiting = (): void => waiting.abort(signal?.reason);
      signal?.addEventListener('abort', stopWaiting, { once: true });
      onWait?.(true);
      return queue.add(
        () => {
          signal?.removeEventListener('abort', stopWaiting);
          onWait?.(false);
          return task();
        },
        { priority, signal: waiting.signal },
      );
    },
    onIdle: () => queue.onIdle(),
  };
}
