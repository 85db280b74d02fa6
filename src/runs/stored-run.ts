import { DEFAULT_PAIR_GAP } from '../analysis/bias-pairs.ts';
import { ElenchusError } from '../core/errors.ts';
import type { Debate } from '../core/records.ts';
import { didYouMean } from '../core/suggest.ts';
import type { RolesSettings } from '../debate/protocol.ts';
import type { RunRow } from '../store/run-table.ts';
import type { Store } from '../store/store.ts';
import type { Config } from './planning/options.ts';
import type { RunSettings } from './planning/settings.ts';

/** How a run was asked for, so that a resume can ask again and see whether anything changed. */
export interface Origin {
  /** The options given directly, with absolute paths and no secrets. */
  options: Config & { config?: string };
  /** Options that could not be stored, such as a function, and have to be given again. */
  unstored: string[];
  /** The items came from code, so the store's copy is the only one. */
  hasOwnItems: boolean;
  defaultModel?: string;
}

export interface DebatedRun {
  kind: 'debated';
  settings: RunSettings;
  origin: Origin;
}

export interface ImportedRun {
  kind: 'imported';
  /** The layout that it was read from. */
  format: string;
  protocol: string;
  lag: number;
  /** Of a rescored role debate, whose scores are still the first referee's. */
  roles?: RolesSettings | undefined;
}

export interface StoredRun extends RunRow {
  definition: DebatedRun | ImportedRun;
}

export const protocolOf = ({ definition }: StoredRun): string =>
  definition.kind === 'debated' ? definition.settings.protocol : definition.protocol;

export const rolesOf = ({ definition }: StoredRun): RolesSettings | undefined =>
  definition.kind === 'debated' ? definition.settings.roles : definition.roles;

export const pairGapOf = (run: StoredRun): number => rolesOf(run)?.pairGap ?? DEFAULT_PAIR_GAP;

export const findRun = (store: Store, name: string): Promise<StoredRun | null> =>
  store.runs.find(name) as Promise<StoredRun | null>;

export async function requireRun(store: Store, name: string): Promise<StoredRun> {
  const run = await findRun(store, name);
  if (run) return run;
  const names = await store.runs.names();
  const hint =
    names.length === 0
      ? ' The store is empty: check --store.'
      : didYouMean(name, names) || ' "elenchus runs" lists them.';
  throw new ElenchusError('usage', `There is no run named "${name}".${hint}`);
}

export interface Import extends Omit<ImportedRun, 'kind'> {
  name: string;
  debates: AsyncIterable<Debate> | Iterable<Debate>;
  /** Read once the debates have been, so that a reader can add to it as it goes. */
  warnings?: string[];
  /** Stores more, such as lessons, in the same transaction. */
  alongside?(store: Store, run: RunRow): Promise<void>;
}

/** Stores debates from elsewhere as a finished run: all of them, or, after any error, none. */
export async function storeImportedRun(store: Store, imported: Import): Promise<void> {
  const { name, debates, format, protocol, lag } = imported;
  const release = await store.locks.acquire(name);
  try {
    if (await store.runs.find(name)) {
      throw new ElenchusError('conflict', `A run named "${name}" exists. Choose another --name.`);
    }
    await store.transactionOnce(async (transaction) => {
      const definition: ImportedRun = { kind: 'imported', format, protocol, lag };
      const run = await transaction.runs.create(name, definition, []);
      let total = 0;
      for await (const debate of debates) await transaction.debates.add(run.id, total++, debate);
      if (total === 0) throw new ElenchusError('input', 'There are no debates to import.');
      const { warnings = [] } = imported;
      await transaction.runs.update(run.id, { total, committed: total, warnings });
      await imported.alongside?.(transaction, run);
    });
  } finally {
    await release();
  }
}
