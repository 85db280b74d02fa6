import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { AdapterUse } from '../core/records.ts';
import { DEFAULT_STORE, isDatabaseUrl } from '../store/location.ts';
import type { RunRow } from '../store/run-table.ts';
import type { Store } from '../store/store.ts';
import { TRAINING_KIND, type TrainingRecord } from '../training/types.ts';

/** One finished version of a model's LoRA memory. */
export interface AdapterRecord extends AdapterUse {
  /** A folder that PEFT loads. */
  path: string;
  /** A hash of its weights. */
  digest: string;
  /** How many new lessons it was trained on, and how many earlier ones with them. */
  lessons: number;
  replayed: number;
  /** How many of those were left out, because they pass `maxLength`. */
  tooLong: number;
  /** The position of the last item that it learned from; null for a run's starting lessons. */
  afterItem: number | null;
  /** In nats a token, on the lessons that it was trained on. */
  lossBefore: number | null;
  lossAfter: number | null;
}

const KIND = 'adapters';

export const adaptersOf = async (store: Store, run: RunRow): Promise<AdapterRecord[]> =>
  (await store.documents.get(KIND, run.id)) ?? [];

export const saveAdapters = (store: Store, run: RunRow, records: AdapterRecord[]): Promise<void> =>
  store.documents.put(KIND, run.id, records);

/** A database holds no weights, so those of its runs lie where the default store's would. */
export const storeAdapters = (location: string): string =>
  resolve(isDatabaseUrl(location) ? DEFAULT_STORE : location, 'adapters');

export const folderName = (name: string): string =>
  name
    .replace(/[^\p{L}\p{N}_-]+/gu, '-')
    .replace(/^-/, '')
    .slice(-48)
    .toWellFormed();

/** With part of the run's id, so that a later run of the same name inherits nothing. */
export const runAdapters = (root: string, { name, id }: RunRow): string =>
  join(root, `${folderName(name)}-${id.slice(0, 8)}`);

/** Removes the records of a run's trainings, and those of its adapters that lie in the store. */
export async function removeAdapters(store: Store, run: RunRow, location: string): Promise<void> {
  for (const { name, document } of await store.documents.list<TrainingRecord>(TRAINING_KIND)) {
    // A debias may have the run's name, and trainings of its own.
    const isOwn = document.partOf === run.name && /\/adapter-\d+$/.test(name);
    if (isOwn) await store.documents.remove(TRAINING_KIND, name);
  }
  await rm(runAdapters(storeAdapters(location), run), { recursive: true, force: true });
}
