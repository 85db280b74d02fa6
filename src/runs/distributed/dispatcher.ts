import { setTimeout as sleep } from 'node:timers/promises';
import { RunStopped } from '../execution/stop.ts';
import { queueFault, type Receipt, type Task, type TaskQueue } from './queue.ts';

interface Errand {
  task: Task;
  /** How often the queue has failed it, as it does when its workers keep dying. */
  failures: number;
  resolve(receipt: Receipt): void;
  reject(cause: unknown): void;
}

const POLL_MS = 40;
const AUDIT_MS = 3000;
const PATIENCE_MS = 60_000;
const BATCH = 200;
const MOST_FAILURES = 5;

/**
 * Sends tasks and waits for their receipts. It knows what is out, so whatever the queue loses is
 * sent again. It polls because the queue's events can be missed, and its finished jobs cannot.
 */
export class Dispatcher {
  private readonly queue: TaskQueue;
  private readonly errands = new Map<string, Errand>();
  private readonly unsent = new Set<string>();
  private sent = 0;
  private ending: { cause: unknown } | null = null;

  constructor(queue: TaskQueue) {
    this.queue = queue;
  }

  send(task: Task): Promise<Receipt> {
    return new Promise((resolve, reject) => {
      if (this.ending) return reject(this.ending.cause);
      const id = `task-${this.sent++}`;
      this.errands.set(id, { task, failures: 0, resolve, reject });
      this.unsent.add(id);
    });
  }

  /** Fails every task that is out, and any that comes later. */
  end(cause: unknown): void {
    this.ending ??= { cause };
    for (const { reject } of this.errands.values()) reject(cause);
    this.errands.clear();
    this.unsent.clear();
  }

  /** Works until `end`. Throws if the queue stays out of reach. */
  async run(): Promise<void> {
    let workedAt = performance.now();
    let auditedAt = performance.now();
    while (!this.ending) {
      try {
        await this.sendUnsent();
        if (this.errands.size > 0) await this.collect();
        if (performance.now() - auditedAt > AUDIT_MS) {
          await this.audit();
          auditedAt = performance.now();
        }
        workedAt = performance.now();
      } catch (error) {
        if (error instanceof RunStopped) throw error;
        if (performance.now() - workedAt > PATIENCE_MS) queueFault(error);
        await sleep(POLL_MS * 10);
      }
      // A receipt often lets the next item start, which should not wait for the next turn.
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
        const data = JSON.stringify(this.errands.get(jobId)?.task);
        return { name: 'debate', data, opts: { jobId } };
      });
      await this.queue.addBulk(jobs);
      for (const id of ids) this.unsent.delete(id);
    }
  }

  private async collect(): Promise<void> {
    for (const job of await this.queue.getJobs(['completed'], 0, BATCH, true)) {
      const id = job.id as string;
      this.errands.get(id)?.resolve(JSON.parse(job.returnvalue));
      this.errands.delete(id);
      this.unsent.delete(id);
      await job.remove();
    }
  }

  private async audit(): Promise<void> {
    for (const job of await this.queue.getJobs(['failed'], 0, BATCH, true)) {
      await job.remove();
      const errand = this.errands.get(job.id as string);
      if (errand && ++errand.failures >= MOST_FAILURES) {
        const message = `No worker could finish "${errand.task.item.id}": ${job.failedReason}`;
        throw new RunStopped('worker', message);
      }
    }
    const queued = await this.queue.getJobCountByTypes('waiting', 'active', 'completed');
    if (queued >= this.errands.size - this.unsent.size) return;
    for (const id of this.errands.keys()) this.unsent.add(id);
  }
}
