import type { Change } from '../core/shared-state.ts';
import type { StoredState } from './backend.ts';
import { DocumentTable } from './document-table.ts';
import type { Database } from './schema.ts';

export const SHARED_KIND = 'shared';

/** The shared state of a folder, whose processes all have the machine's clock. */
export const sharedInFolder = (db: Database): StoredState => ({
  update: <State, Result>(key: string, change: Change<State, Result>): Promise<Result> =>
    db.transaction().execute(async (transaction) => {
      const documents = new DocumentTable(transaction);
      // A transaction has to begin with a write.
      const before = await documents.take<{ state: State }>(SHARED_KIND, key);
      const { state, result } = change(before?.state, Date.now());
      await documents.put(SHARED_KIND, key, { state });
      return result;
    }),
  clear: (prefix) => new DocumentTable(db).removeByPrefix(SHARED_KIND, prefix),
});
