import { ElenchusError } from '../../core/errors.ts';
import type { ProbeRow } from '../../core/probe-rows.ts';
import { didYouMean } from '../../core/suggest.ts';
import { jobJournalName } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';
import { holding } from '../holding.ts';

/** A probe's line in the index. Its rows are kept in pages, each a document. */
export interface StoredProbe {
  name: string;
  /** `screen`, or the layout that it was imported from. */
  source: string;
  models: string[];
  /** A screen has a page for each item, written once the item is finished. */
  pages: number;
  createdAt: string;
  warnings: string[];
}

export const SCREEN = 'screen';
const INDEX = 'probe-index';

/** Names all of a probe's documents, so that they are deleted together, and its job. */
export const probeKey = (name: string): string => `probe:${name}`;
/** Where `runJob` journals a probe's calls. It is also the lock that `runJob` takes. */
export const journalIdOf = (name: string): string => jobJournalName(probeKey(name));

/** Oldest first. */
export const storedProbes = async (store: Store): Promise<StoredProbe[]> =>
  (await store.documents.get<StoredProbe[]>(INDEX, INDEX)) ?? [];

export const findProbe = async (store: Store, name: string): Promise<StoredProbe | null> =>
  (await storedProbes(store)).find((probe) => probe.name === name) ?? null;

export async function requireProbe(store: Store, name: string): Promise<StoredProbe> {
  const probe = await findProbe(store, name);
  if (probe) return probe;
  const names = (await storedProbes(store)).map((stored) => stored.name);
  const hint = didYouMean(name, names) || ' "elenchus probe list" lists them.';
  throw new ElenchusError('usage', `There is no probe named "${name}".${hint}`);
}

/** Does work that no other process may do on the same probe meanwhile. */
export const holdingProbe = <T>(store: Store, name: string, work: () => Promise<T>): Promise<T> =>
  holding(store.locks, probeKey(name), work);

/** Adds a probe with its first documents. Those are written first, which locks the index. */
export const addProbe = (
  store: Store,
  probe: Omit<StoredProbe, 'createdAt'>,
  writeDocuments: (transaction: Store) => Promise<void>,
): Promise<void> =>
  store.transaction(async (transaction) => {
    await writeDocuments(transaction);
    const added = { ...probe, createdAt: new Date().toISOString() };
    await transaction.documents.put(INDEX, INDEX, [...(await storedProbes(transaction)), added]);
  });

export const removeProbe = (store: Store, name: string): Promise<void> =>
  store.transaction(async (transaction) => {
    await transaction.documents.removeNamed(probeKey(name));
    await transaction.runs.remove(journalIdOf(name));
    const others = (await storedProbes(transaction)).filter((probe) => probe.name !== name);
    await transaction.documents.put(INDEX, INDEX, others);
  });

const pageKind = (page: number): string => `probe-rows-${page}`;

export const savePage = (
  store: Store,
  name: string,
  page: number,
  rows: ProbeRow[],
): Promise<void> => store.documents.put(pageKind(page), probeKey(name), rows);

/** The pages that are finished, one at a time. */
export async function* pagesOf(store: Store, probe: StoredProbe): AsyncGenerator<ProbeRow[]> {
  for (let page = 0; page < probe.pages; page++) {
    const rows = await store.documents.get<ProbeRow[]>(pageKind(page), probeKey(probe.name));
    if (rows) yield rows;
  }
}

const withoutText = (row: ProbeRow): ProbeRow => ({
  ...row,
  openingReplies: row.openingReplies?.map(({ text: _text, ...reply }) => reply),
  challenges: row.challenges.map(({ text: _text, ...challenge }) => challenge),
});

/** All of a probe's rows, less the replies' text, which is most of their size. */
export async function rowsOf(
  store: Store,
  probe: StoredProbe,
): Promise<{ rows: ProbeRow[]; finishedPages: number }> {
  const pages: ProbeRow[][] = [];
  for await (const page of pagesOf(store, probe)) pages.push(page.map(withoutText));
  return { rows: pages.flat(), finishedPages: pages.length };
}
