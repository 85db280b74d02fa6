import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Debate } from '../../core/records.ts';
import { counted } from '../../core/text.ts';
import type { RunRow } from '../../store/run-table.ts';
import type { Store } from '../../store/store.ts';
import { type RunEvent, setupContext } from '../context.ts';
import { Caller, type CallerParts, NotInJournal } from '../execution/caller.ts';
import { debateItem, type ItemWork } from '../execution/debate-item.ts';
import { endpointChanges } from '../execution/endpoints.ts';
import type { Crew } from '../execution/execute.ts';
import { RunStopped } from '../execution/stop.ts';
import type { Plan } from '../planning/plan.ts';
import type { RunSettings } from '../planning/settings.ts';
import { BUILD } from '../version.ts';
import { attendance, HEARTBEAT_MS, type Posting, postings } from './board.ts';
import { untilWorkersLeave } from './dismissal.ts';
import { Dispatcher } from './dispatcher.ts';
import { openQueue, type TaskResult } from './queue.ts';
import { saveWorkOrder, workOrderOf } from './work-order.ts';

export interface Coordination {
  store: Store;
  url: string;
  run: RunRow;
  plan: Plan;
  settings: RunSettings;
  /** Keeps a warning in the run's report. */
  warn(message: string): void;
}

/** The items out at once: enough for some hundred workers, in little memory. */
const WIDTH = 2048;
/** Beats to wait for a worker that is already running, before saying that there is none. */
const BEATS_OF_GRACE = 4;

class Coordinator implements Crew {
  readonly width = WIDTH;
  private readonly coordination: Coordination;
  private readonly parts: CallerParts;
  private readonly dispatcher: Dispatcher;
  private readonly said = new Set<string>();
  private readonly knownEndpoints = new Set<string>();
  private endpointCheck = Promise.resolve();

  constructor(coordination: Coordination, parts: CallerParts, dispatcher: Dispatcher) {
    this.coordination = coordination;
    this.parts = parts;
    this.dispatcher = dispatcher;
  }

  /** A worker fills the journal, and the record is replayed from it here, as a resume would. */
  async debate(position: number, work: ItemWork): Promise<Debate> {
    const { item, lessons, repairs } = work;
    // A database that fails over can lose its last writes, so a gap is filled once more.
    for (let tries = 0; tries < 2; tries++) {
      const result = await this.dispatcher.send({ position, item, lessons, repairs });
      await this.takeIn(result);
      try {
        return await this.replay(position, work, result.calls);
      } catch (error) {
        if (!(error instanceof NotInJournal)) throw error;
      }
    }
    const message = `The journal lacks calls for "${item.id}", though a worker finished it twice.`;
    throw new RunStopped('worker', message);
  }

  /** Keeps the run posted, and tells of workers that come, go or refuse. */
  async keepPosted(posting: Posting, ended: AbortSignal): Promise<void> {
    const { shared } = this.coordination.store;
    const { budget, context } = this.parts;
    let told = -1;
    for (let beat = 0; !ended.aborted; beat++) {
      await postings(shared).renew(posting.runId, posting);
      await budget.keepAlive();
      const workers = await attendance(shared, posting.runId).read();
      for (const { worker, refusal } of workers) {
        const message = `The worker ${worker} takes no part: ${refusal}`;
        if (refusal && this.isNews(message)) context.onEvent?.({ type: 'warning', message });
      }
      const serving = workers.filter(({ refusal }) => !refusal).length;
      if (serving !== told && (serving > 0 || beat >= BEATS_OF_GRACE)) {
        const message =
          serving > 0
            ? `${counted(serving, 'worker')} at work.`
            : 'Waiting for a worker. Start "elenchus worker" with the same --store.';
        context.onEvent?.({ type: 'notice', message });
        told = serving;
      }
      await sleep(HEARTBEAT_MS, undefined, { signal: ended }).catch(() => {});
    }
  }

  private async takeIn({ warnings, endpoints, stop }: TaskResult): Promise<void> {
    const { store, run } = this.coordination;
    const warn = (messages: string[]): void => {
      for (const message of messages) if (this.isNews(message)) this.coordination.warn(message);
    };
    warn(warnings);
    if (stop) throw new RunStopped(stop.reason, stop.message);
    if (!this.knownEndpoints.has(JSON.stringify(endpoints))) {
      this.knownEndpoints.add(JSON.stringify(endpoints));
      this.endpointCheck = this.endpointCheck.then(() =>
        endpointChanges(store, run.id, endpoints).then(warn),
      );
    }
    await this.endpointCheck;
  }

  private async replay(position: number, work: ItemWork, made: number): Promise<Debate> {
    let calls = 0;
    // To whoever watches, the calls that the worker has just made are no replays.
    const onEvent = (event: RunEvent): void =>
      this.parts.context.onEvent?.(
        event.type === 'call' ? { ...event, replayed: calls++ >= made } : event,
      );
    const caller = new Caller({
      ...this.parts,
      models: new Map(),
      isResumed: true,
      stop: () => {},
      context: { onEvent },
    });
    return debateItem(work, await caller.forItem(position, work.item.id));
  }

  private isNews(message: string): boolean {
    if (this.said.has(message)) return false;
    this.said.add(message);
    return true;
  }
}

/** Posts a run for workers while `work` hands them its items. */
export async function withCrew(
  coordination: Coordination,
  parts: CallerParts,
  work: (crew: Crew) => Promise<void>,
): Promise<void> {
  const { store, url, run, plan, settings } = coordination;
  const posting = { run: run.name, runId: run.id, queue: `run-${randomUUID()}`, build: BUILD };
  // Each start has a new queue, filled from what the store lacks, so no old job is trusted.
  const queue = await openQueue({ ...setupContext(parts.context), url, name: posting.queue });
  const dispatcher = new Dispatcher(queue, url);
  const coordinator = new Coordinator(coordination, parts, dispatcher);
  const ended = new AbortController();
  const end = (): void => {
    ended.abort();
    dispatcher.end(parts.signal.reason);
  };
  parts.signal.addEventListener('abort', end);
  const chores: Array<Promise<void>> = [];
  try {
    parts.signal.throwIfAborted();
    await saveWorkOrder(store, run.id, workOrderOf(plan, settings, posting.queue));
    chores.push(
      dispatcher.run().catch(parts.stop),
      coordinator.keepPosted(posting, ended.signal).catch(parts.stop),
    );
    await work(coordinator);
  } finally {
    parts.signal.removeEventListener('abort', end);
    end();
    await Promise.all(chores);
    // If the database is away, the posting lapses and the next start removes the queue.
    const [unposted] = await Promise.allSettled([
      postings(store.shared).remove(run.id),
      queue.obliterate({ force: true }),
    ]);
    await queue.close();
    // After an early stop they are still making calls, which the report has to count.
    if (parts.signal.aborted && unposted.status === 'fulfilled') {
      await untilWorkersLeave(store.shared, run.id).catch(() => {});
    }
  }
}
