import type { Debate } from '../core/records.ts';
import { jobJournalName } from '../store/journal.ts';
import { openStore, type Store } from '../store/store.ts';
import { removeAdapters } from './adapter-records.ts';
import {
  type RunContext,
  type StoreOption,
  setupContext,
  storeLocation,
  withStore,
} from './context.ts';
import { dismissWorkers } from './distributed/dismissal.ts';
import { ownMemoryName } from './execution/run-memory.ts';
import { type RunStatus, statusOf } from './report.ts';
import { findRun, protocolOf, requireRun } from './stored-run.ts';

export interface RunSummary {
  run: string;
  status: RunStatus;
  protocol: string;
  createdAt: string;
  items: { total: number; finished: number };
}

async function summariesOf(store: Store): Promise<RunSummary[]> {
  const summaries: RunSummary[] = [];
  for (const name of await store.runs.names()) {
    const isHeld = await store.locks.isHeld(name);
    const run = await findRun(store, name);
    // Someone else may have deleted it just now.
    if (!run) continue;
    const { finished } = await store.debates.counts(run.id);
    summaries.push({
      run: name,
      status: await statusOf(store, run, isHeld),
      protocol: protocolOf(run),
      createdAt: run.createdAt,
      items: { total: run.total, finished },
    });
  }
  return summaries;
}

/** Every run in the store, oldest first. */
export const listRuns = (
  options: StoreOption = {},
  context: RunContext = {},
): Promise<RunSummary[]> => withStore(options, 'read', summariesOf, context);

/** Deletes a run with its journal, memory and adapters. A named memory and `--adapters` stay. */
export function deleteRun(
  name: string,
  options: StoreOption = {},
  context: RunContext = {},
): Promise<void> {
  const location = storeLocation(options, context);
  const remove = async (store: Store): Promise<void> => {
    const run = await requireRun(store, name);
    const release = await store.locks.acquire(name);
    try {
      await dismissWorkers(store, run.id, { ...setupContext(context), url: location });
      context.signal?.throwIfAborted();
      await store.transaction(async (transaction) => {
        await transaction.runs.remove(run.id);
        // An unfinished rescore of the run has a journal of its own.
        await transaction.runs.remove(jobJournalName(run.id));
        await transaction.documents.removeNamed(run.id);
        await transaction.lessons.removeMemory(ownMemoryName(name));
      });
      await store.shared.clear(`${run.id}:`);
      await removeAdapters(store, run, location);
    } finally {
      await release();
    }
  };
  return withStore(options, 'read', remove, context);
}

/** A run's finished debates in item order, read a few at a time. */
export async function* readDebates(
  name: string,
  options: StoreOption = {},
  context: RunContext = {},
): AsyncGenerator<Debate> {
  const store = await openStore(storeLocation(options, context), 'read', setupContext(context));
  try {
    yield* store.debates.all((await requireRun(store, name)).id);
  } finally {
    await store.close();
  }
}
