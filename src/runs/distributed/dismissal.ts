import { setTimeout as sleep } from 'node:timers/promises';
import type { SharedState } from '../../core/shared-state.ts';
import type { Store } from '../../store/store.ts';
import { attendance, HEARTBEAT_MS, postings } from './board.ts';
import type { QueuePlace } from './queue.ts';
import { readWorkOrder, removeWorkOrder } from './work-order.ts';

/** For a run that is no longer posted. A worker that has died is gone once its entry lapses. */
export async function untilWorkersLeave(
  shared: SharedState,
  runId: string,
  signal?: AbortSignal,
): Promise<void> {
  const workers = attendance(shared, runId);
  while (!signal?.aborted && (await workers.read()).some(({ refusal }) => !refusal)) {
    await sleep(HEARTBEAT_MS / 5);
  }
}

/**
 * Ends a run's last distributed start, if it had one. The workers of a killed coordinator would go
 * on spending beside the next start, and its queue holds prompts and lessons. Hold the run's lock.
 */
export async function dismissWorkers(
  store: Store,
  runId: string,
  database: Omit<QueuePlace, 'name'>,
): Promise<void> {
  const order = await readWorkOrder(store, runId);
  if (!order) return;
  await postings(store.shared).remove(runId);
  const { removeQueue } = await import('./queue.ts');
  await removeQueue({ ...database, name: order.queue });
  await untilWorkersLeave(store.shared, runId, database.signal);
  if (!database.signal?.aborted) await removeWorkOrder(store, runId);
}
