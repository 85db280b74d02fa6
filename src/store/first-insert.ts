import type { CompiledQuery } from 'kysely';
import type { Database, Tables } from './schema.ts';

/**
 * Inserts a row unless its key is taken, and tells whether it did. The statement is built once,
 * since building it costs half as much as SQLite's work.
 */
export function firstInsert<Table extends keyof Tables>(
  db: Database,
  table: Table,
): (row: Tables[Table]) => Promise<boolean> {
  let columns: Array<keyof Tables[Table]> = [];
  let statement: CompiledQuery | undefined;
  return async (row) => {
    if (!statement) {
      columns = Object.keys(row) as typeof columns;
      statement = db
        .insertInto(table)
        .values(Object.fromEntries(columns.map((column) => [column, 0])) as never)
        .onConflict((conflict) => conflict.doNothing())
        .compile();
    }
    const parameters = columns.map((column) => row[column]);
    return Boolean((await db.executeQuery({ ...statement, parameters })).numAffectedRows);
  };
}
