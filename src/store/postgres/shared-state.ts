import pg from 'pg';
import type { Change } from '../../core/shared-state.ts';
import type { StoredState } from '../backend.ts';
import { DocumentTable } from '../document-table.ts';
import type { Database } from '../schema.ts';
import { SHARED_KIND } from '../shared-documents.ts';
import { type TransactionParts, Writer } from './transactions.ts';

type Changes = Array<Change<unknown, unknown>>;
type Outcome = { result: unknown } | { error: unknown };

interface Key {
  writer: Writer;
  /** The changes that will go in the next transaction. */
  next?: { changes: Changes; outcomes: Promise<Outcome[]> } | undefined;
}

/** Applies changes one after the other. One that throws leaves the state as it was. */
function applied(changes: Changes, before: string | null, nowMs: number) {
  let document = before ?? '{}';
  const outcomes = changes.map((change): Outcome => {
    try {
      const { state, result } = change(JSON.parse(document).state, nowMs);
      document = JSON.stringify({ state });
      return { result };
    } catch (error) {
      return { error };
    }
  });
  return { document, outcomes };
}

/** A process's changes to one key that wait at the same time share a transaction. */
export class SharedInDatabase implements StoredState {
  private readonly parts: TransactionParts;
  private readonly documents: DocumentTable;
  private readonly keys = new Map<string, Key>();

  constructor(parts: TransactionParts, db: Database) {
    this.parts = parts;
    this.documents = new DocumentTable(db);
  }

  async update<State, Result>(name: string, change: Change<State, Result>): Promise<Result> {
    const key = this.keys.get(name) ?? { writer: new Writer(this.parts, `shared ${name}`) };
    this.keys.set(name, key);
    key.next ??= this.batch(name, key);
    const { changes, outcomes } = key.next;
    const index = changes.push(change as Changes[number]) - 1;
    const outcome = (await outcomes)[index] as Outcome;
    if ('error' in outcome) throw outcome.error;
    return outcome.result as Result;
  }

  clear(prefix: string): Promise<void> {
    return this.documents.removeByPrefix(SHARED_KIND, prefix);
  }

  private batch(name: string, key: Key): NonNullable<Key['next']> {
    const changes: Changes = [];
    const seal = (): void => {
      if (key.next?.changes === changes) key.next = undefined;
    };
    const row = `'${SHARED_KIND}', ${pg.escapeLiteral(name.replaceAll('\0', '\uFFFD'))}`;
    const outcomes = key.writer.write<Outcome[], { document: string | null; now: number }>({
      isRepeatable: true,
      first: `select extract(epoch from clock_timestamp()) * 1000 as now,
        (select document from documents where (kind, name) = (${row}))`,
      async work(query, [before]) {
        seal();
        const after = applied(changes, before?.document ?? null, before?.now as number);
        if (after.document !== before?.document) {
          await query(
            `insert into documents values (${row}, $1)
              on conflict (kind, name) do update set document = $1`,
            [after.document],
          );
        }
        return after.outcomes;
      },
    });
    return { changes, outcomes: outcomes.finally(seal) };
  }
}
