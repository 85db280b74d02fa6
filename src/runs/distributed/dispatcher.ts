import { setTimeout as sleep } from 'node:timers/promises';
import { PATIENCE_MS } from '../../store/postgres/patience.ts';
import { RunStopped } from '../execution/stop.ts';
import { queueError, type Task, type TaskQueue, type TaskResult } from './queue.ts';

interface Pending {
  task: Task;
  /** How often the queue has failed it, as it does when its workers keep dying. */
  failures: number;
  resolve(result: TaskResult): void;
  reject(cause: unknown): void;
}

const POLL_MS = 40;
const AUDIT_MS = 3000;
const BATCH = 200;
const MOST_FAILURES = 5;

/**
 * Sends tasks and waits for their results. It knows what is out, so whatever the queue loses is
 * sent again. It polls because the queue's events can be missed, and its finished jobs cannot.
 */
export class Dispatcher {
  private readonly queue: TaskQueue;
  private readonly url: string;
  private readonly pending = new Map<string, Pending>();
  private readonly unsent = new Set<string>();
  private sent = 0;
  private ending: { cause: unknown } | null = null;

  constructor(queue: TaskQueue, url: string) {
    this.queue = queue;
    this.url = url;
  }

  send(task: Task): Promise<TaskResult> {
    return new Promise((resolve, reject) => {
      if (this.ending) return reject(this.ending.cause);
      const id = `task-${this.sent++}`;
      this.pending.set(id, { task, failures: 0, resolve, reject });
      this.unsent.add(id);
    });
  }

  /** Fails every task that is out, and any that comes later. */
  end(cause: unknown): void {
    this.ending ??= { cause };
    for (const { reject } of this.pending.values()) reject(cause);
    this.pending.clear();
    this.unsent.clear();
  }

  /** Works until `end`. Throws if the queue stays out of reach. */
  async run(): Promise<void> {
    let workedAt = performance.now();
    let auditedAt = performance.now();
    while (!this.ending) {
      try {
        await this.sendUnsent();
        if (this.pending.size > 0) await this.collect();
        if (performance.now() - auditedAt > AUDIT_MS) {
          await this.audit();
          auditedAt = performance.now();
        }
        workedAt = performance.now();
      } catch (error) {
        if (error instanceof RunStopped) throw error;
        if (performance.now() - workedAt > PATIENCE_MS) throw queueError(this.url, error);
        await sleep(POLL_MS * 10);
      }
      // A result often lets the next item start, which should not wait for the next turn.
      await sleep(POLL_MS / 2);
      await this.sendUnsent().catch(() => {});
      await sleep(POLL_MS / 2);
    }
  }

  /** The queue ignores a job whose id it has, so sending is safe to repeat. */
  private async sendUnsent(): Promise<void> {
    while (this.unsent.size > 0) {
      const ids = [...this.unsent].slice(0, BATCH);
      const jobs = ids.map((jobId) => {
        const data = JSON.stringify(this.pending.get(jobId)?.task);
        return { name: 'debate', data, opts: { jobId } };
      });
      await this.queue.addBulk(jobs);
      for (const id of ids) this.unsent.delete(id);
    }
  }

  private async collect(): Promise<void> {
    for (const job of await this.queue.getJobs(['completed'], 0, BATCH, true)) {
      const id = job.id as string;
      this.pending.get(id)?.resolve(JSON.parse(job.returnvalue));
      this.pending.delete(id);
      this.unsent.delete(id);
      await job.remove();
    }
  }

  private async audit(): Promise<void> {
    for (const job of await this.queue.getJobs(['failed'], 0, BATCH, true)) {
      await job.remove();
      const entry = this.pending.get(job.id as string);
      if (entry && ++entry.failures >= MOST_FAILURES) {
        const message = `No worker could finish "${entry.task.item.id}": ${job.failedReason}`;
        throw new RunStopped('worker', message);
      }
    }
    const queued = await this.queue.getJobCountByTypes('waiting', 'active', 'completed');
    if (queued >= this.pending.size - this.unsent.size) return;
    for (const id of this.pending.keys()) this.unsent.add(id);
  }
}
