import { setMaxListeners } from 'node:events';
import { type Job, WaitingError } from 'bullmq';
import { ElenchusError, messageOf } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import { asUsage, isWrongSetting } from '../../store/postgres/errors.ts';
import type { Store } from '../../store/store.ts';
import { Budget } from '../execution/budget.ts';
import { Caller } from '../execution/caller.ts';
import { debateItem } from '../execution/debate-item.ts';
import { endpointsOf } from '../execution/endpoints.ts';
import { RunStopped, type Stop } from '../execution/stop.ts';
import type { Limits } from '../planning/roster.ts';
import type { RunSettings } from '../planning/settings.ts';
import {
  openWorker,
  type QueuePlace,
  queueError,
  type Task,
  type TaskResult,
  type TaskWorker,
} from './queue.ts';

export interface ShiftParts {
  store: Store;
  worker: string;
  runId: string;
  queue: QueuePlace;
  settings: RunSettings;
  models: Map<string, Model>;
  limits: Limits;
  /** Grows as the models find things to warn of. */
  warnings: string[];
  /** Counts what this worker has done. */
  tally: { items: number; calls: number };
}

interface Attempt {
  controller: AbortController;
  done: Promise<unknown>;
}

const GIVEN_UP = new Error('The task went back to the queue.');

/** One worker's time on one start of one run: it takes tasks, and journals their calls. */
export class Shift {
  private readonly budget: Budget;
  private readonly parts: ShiftParts;
  private readonly attempts = new Map<string, Attempt>();
  private consumer: TaskWorker | undefined;
  /** A right that this worker's role lacks on the queue. */
  private denial: ElenchusError | undefined;
  private stop: Stop | undefined;
  private isEnding = false;

  constructor(parts: ShiftParts) {
    this.parts = parts;
    this.budget = new Budget(parts.limits, parts.store.shared, parts.runId);
  }

  async begin(): Promise<void> {
    const { queue, settings, limits } = this.parts;
    // Enough items to keep every slot busy, and no more, which would leave other workers idle.
    const debaters = settings.seats.filter(({ role }) => role === 'debater').length;
    const items = Math.max(2, Math.ceil((2 * limits.concurrency) / debaters));
    const consumer = await openWorker(queue, items, (job, token) => this.take(job, token)).catch(
      (error: unknown) => Promise.reject(isWrongSetting(error) ? asUsage(error) : error),
    );
    this.consumer = consumer;
    consumer.on('lockRenewalFailed', (ids) => {
      // Another worker has it by now, and both would pay for every call.
      for (const id of ids) this.attempts.get(id)?.controller.abort(GIVEN_UP);
    });
    consumer.on('error', (cause) => {
      const error = queueError(queue.url, cause);
      if (isWrongSetting(error)) this.denial ??= asUsage(error);
    });
    consumer.run().catch((error: Error) => consumer.emit('error', error));
  }

  /** Shows that its calls are still in flight. Throws if the queue will never give it a task. */
  async beat(): Promise<void> {
    if (this.denial) throw this.denial;
    await this.budget.keepAlive();
  }

  /** Gives the tasks in hand back to the queue. */
  async end(): Promise<void> {
    this.isEnding = true;
    const closed = this.consumer?.close();
    this.abortAll(GIVEN_UP);
    await closed;
  }

  private async take(job: Job<string, string>, token?: string): Promise<string> {
    const { worker, models, warnings } = this.parts;
    const id = job.id as string;
    const calls = { made: 0 };
    const controller = new AbortController();
    // After an outage, a worker can be given a task that it is still doing.
    const earlier = this.attempts.get(id);
    earlier?.controller.abort(GIVEN_UP);
    const done = Promise.allSettled([earlier?.done]).then(() =>
      this.debate(JSON.parse(job.data), controller, calls),
    );
    this.attempts.set(id, { controller, done });
    try {
      await done;
    } catch (error) {
      const cause = controller.signal.reason ?? error;
      if (cause === GIVEN_UP) {
        // This fails if the task is already another's.
        await job.moveToWait(token).catch(() => {});
        throw new WaitingError();
      }
      // A store that is away is this worker's trouble, and the queue will pass the task on.
      if (cause instanceof ElenchusError && cause.code === 'store') throw cause;
      this.stop ??= stopOf(cause, worker);
      this.abortAll(cause);
    } finally {
      if (this.attempts.get(id)?.done === done) this.attempts.delete(id);
    }
    const endpoints = endpointsOf(models);
    const result: TaskResult = { calls: calls.made, warnings, endpoints, stop: this.stop };
    return JSON.stringify(result);
  }

  private async debate(
    { position, ...work }: Task,
    controller: AbortController,
    calls: { made: number },
  ): Promise<void> {
    const { store, runId, settings, models, tally } = this.parts;
    if (this.isEnding) throw GIVEN_UP;
    if (this.stop) return;
    setMaxListeners(0, controller.signal);
    const caller = new Caller({
      runId,
      seed: settings.seed,
      models,
      journal: store.journal,
      budget: this.budget,
      signal: controller.signal,
      stop: (cause) => controller.abort(cause),
      isResumed: true,
      keepsFailures: true,
      context: {
        onEvent(event) {
          if (event.type !== 'call' || event.replayed) return;
          calls.made += 1;
          tally.calls += 1;
        },
      },
    });
    await debateItem({ ...work, settings }, await caller.forItem(position, work.item.id));
    tally.items += 1;
  }

  private abortAll(cause: unknown): void {
    for (const { controller } of this.attempts.values()) controller.abort(cause);
  }
}

function stopOf(cause: unknown, worker: string): Stop {
  const reason = cause instanceof RunStopped ? cause.reason : 'worker';
  const isCap = reason === 'max-cost' || reason === 'max-calls';
  return { reason, message: `${isCap ? '' : `On the worker ${worker}: `}${messageOf(cause)}` };
}
