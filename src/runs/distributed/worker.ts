import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { ElenchusError } from '../../core/errors.ts';
import type { Notice } from '../../core/notices.ts';
import { settleAll } from '../../core/settle.ts';
import type { Store } from '../../store/store.ts';
import {
  type RunContext,
  type StoreOption,
  setupContext,
  storeLocation,
  withStore,
} from '../context.ts';
import { checkOptions, type RunOptions, withoutUndefined } from '../planning/options.ts';
import { limitsOf, Roster } from '../planning/roster.ts';
import { statusOf } from '../report.ts';
import { findRun } from '../stored-run.ts';
import { BUILD } from '../version.ts';
import { attendance, HEARTBEAT_MS, type Posting, postings } from './board.ts';
import { requireSharedStore } from './refusals.ts';
import { readWorkOrder } from './work-order.ts';

export interface WorkerOptions extends StoreOption, Pick<RunOptions, 'concurrency' | 'offline'> {
  /** Serve this run alone, and end when it does. */
  run?: string;
}

/** What a worker did before it ended. */
export interface WorkerSummary {
  runs: string[];
  items: number;
  calls: number;
}

/** Finds posted runs and serves them one at a time, oldest first. */
class RunWorker {
  readonly summary: WorkerSummary = { runs: [], items: 0, calls: 0 };
  private readonly name = `${hostname()}:${process.pid}`;
  /** In containers, two workers can have one host name and process number. */
  private readonly id = randomUUID();
  /** Queues that this worker cannot serve, as for want of a key. */
  private readonly declined = new Set<string>();
  private readonly store: Store;
  private readonly options: WorkerOptions & { store: string };
  private readonly context: RunContext;

  constructor(store: Store, options: WorkerOptions & { store: string }, context: RunContext) {
    this.store = store;
    this.options = options;
    this.context = context;
  }

  async serveRuns(): Promise<void> {
    const { run: only } = this.options;
    this.say(`Worker ${this.name} is waiting for ${only ? `the run ${only}` : 'a run'}.`);
    while (!this.context.signal?.aborted) {
      const wanted = (await postings(this.store.shared).read()).filter(
        ({ run, queue }) => (only ?? run) === run && !this.declined.has(queue),
      );
      const posting = wanted.find(({ build }) => build === BUILD);
      if (posting) await this.attend(posting);
      else if (wanted[0]) await this.refuseVersion(wanted[0]);
      else if (await this.hasOwnRunEnded()) return;
      else await this.rest();
    }
  }

  /** A posting also lapses while the database restarts, so the lock has the last word. */
  private async hasOwnRunEnded(): Promise<boolean> {
    const { run } = this.options;
    const stored = run === undefined ? null : await findRun(this.store, run);
    if (!stored || (await this.store.locks.isHeld(stored.name))) return false;
    // An unfinished run that this worker has not served may be about to resume.
    if (this.summary.runs.length > 0) return true;
    return (await statusOf(this.store, stored, false)) === 'complete';
  }

  private async refuseVersion(posting: Posting): Promise<never> {
    const refusal = `it is Elenchus ${BUILD}, and the run "${posting.run}" is on ${posting.build}.`;
    await this.signIn(posting, refusal);
    throw new ElenchusError(
      'conflict',
      `This worker is refused: ${refusal} Install the same version on every machine.`,
    );
  }

  private async attend(posting: Posting): Promise<void> {
    try {
      await this.serve(posting);
    } catch (error) {
      if (this.context.signal?.aborted) return;
      if (!(error instanceof ElenchusError) || error.code === 'store') throw error;
      await this.signIn(posting, error.message);
      if (this.options.run !== undefined) throw error;
      this.declined.add(posting.queue);
      const message = `This worker cannot serve the run ${posting.run}: ${error.message}`;
      this.context.onEvent?.({ type: 'warning', message });
    }
  }

  private async serve(posting: Posting): Promise<void> {
    const { store, summary, context } = this;
    const { run, runId, queue } = posting;
    const order = await readWorkOrder(store, runId);
    if (order?.queue !== queue) return this.rest();

    const { store: url, concurrency, offline } = this.options;
    const options = { ...order.options, ...withoutUndefined({ concurrency }) };
    const warnings: string[] = [];
    const notify = (notice: Notice): void => {
      if (notice.type === 'warning') warnings.push(notice.message);
      context.onEvent?.(notice);
    };
    const setup = setupContext(context, offline);
    const roster = new Roster(options, { ...setup, notify });
    roster.pool.shareRates(store.shared);
    try {
      for (const source of order.sources) roster.enrol(source);
      const [models, { Shift }] = await Promise.all([roster.open(), import('./shift.ts')]);
      const shift = new Shift({
        ...{ store, runId, models, warnings },
        queue: { ...setup, url, name: queue },
        worker: this.name,
        settings: order.settings,
        limits: limitsOf(options),
        tally: summary,
      });
      await shift.begin();
      if (!summary.runs.includes(run)) summary.runs.push(run);
      this.say(`Serving the run ${run}.`);
      await this.stayWhilePosted(posting, () => shift.beat()).finally(() => shift.end());
      await attendance(store.shared, runId).remove(this.id);
      this.say(`Left the run ${run}.`);
    } finally {
      await roster.pool.close();
    }
  }

  private async stayWhilePosted(posting: Posting, onBeat: () => Promise<void>): Promise<void> {
    const isPosted = async (): Promise<boolean> =>
      (await postings(this.store.shared).read()).some(({ queue }) => queue === posting.queue);
    // After an outage every posting is stale, and its coordinator needs a moment to renew it.
    for (let missed = 0; missed < 2 && !this.context.signal?.aborted; ) {
      await settleAll([this.signIn(posting), onBeat()]);
      await this.rest();
      missed = (await isPosted()) ? 0 : missed + 1;
    }
  }

  private signIn({ runId }: Posting, refusal?: string): Promise<void> {
    return attendance(this.store.shared, runId).renew(this.id, { worker: this.name, refusal });
  }

  private rest(): Promise<void> {
    return sleep(HEARTBEAT_MS, undefined, { signal: this.context.signal }).catch(() => {});
  }

  private say(message: string): void {
    this.context.onEvent?.({ type: 'notice', message });
  }
}

/**
 * Makes the model calls of distributed runs, with this machine's keys, until `context.signal`
 * aborts or the run named in `options` ends.
 */
export async function runWorker(
  options: WorkerOptions = {},
  context: RunContext = {},
): Promise<WorkerSummary> {
  const { run, ...common } = options;
  checkOptions(common);
  if (run !== undefined && (typeof run !== 'string' || run === '')) {
    throw new ElenchusError('usage', '--run: must be the name of a run');
  }
  const location = storeLocation(options, context);
  requireSharedStore(location, 'A worker');
  const serve = async (store: Store): Promise<WorkerSummary> => {
    const worker = new RunWorker(store, { ...options, store: location }, context);
    await worker.serveRuns();
    return worker.summary;
  };
  return withStore({ store: location }, 'write', serve, context);
}
