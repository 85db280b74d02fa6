import { randomUUID } from 'node:crypto';
import type { Selectable } from 'kysely';
import type { Item } from '../core/records.ts';
import type { Database, Tables } from './schema.ts';

export interface RunRow {
  id: string;
  name: string;
  createdAt: string;
  /** What the run is. Its shape belongs to `runs/`. */
  definition: unknown;
  warnings: string[];
  total: number;
  committed: number;
}

const ITEMS_PER_INSERT = 200;

const toRunRow = (row: Selectable<Tables['runs']>): RunRow => ({
  id: row.id,
  name: row.name,
  createdAt: row.created_at,
  definition: JSON.parse(row.definition),
  warnings: JSON.parse(row.warnings),
  total: row.total,
  committed: row.committed,
});

/** Runs, and the items that each was started with. */
export class RunTable {
  private readonly db: Database;

  constructor(db: Database) {
    this.db = db;
  }

  /** Call it in a transaction, so that no run exists with only some of its items. */
  async create(name: string, definition: unknown, items: Item[]): Promise<RunRow> {
    const row = {
      id: randomUUID(),
      name,
      created_at: new Date().toISOString(),
      definition: JSON.stringify(definition),
      warnings: '[]',
      total: items.length,
      committed: 0,
    };
    await this.db
      .insertInto('runs')
      .values(row)
      // A statement whose answer was lost is sent again.
      .onConflict((conflict) => conflict.column('id').doNothing())
      .execute();
    await this.insertItems(row.id, items);
    return toRunRow(row);
  }

  /** Replaces the items of a run that has debated none. Call it in a transaction. */
  async setItems(runId: string, items: Item[]): Promise<void> {
    await this.db.deleteFrom('items').where('run_id', '=', runId).execute();
    await this.insertItems(runId, items);
    await this.update(runId, { total: items.length });
  }

  private async insertItems(runId: string, items: Item[]): Promise<void> {
    for (let start = 0; start < items.length; start += ITEMS_PER_INSERT) {
      const rows = items.slice(start, start + ITEMS_PER_INSERT).map((item, offset) => ({
        run_id: runId,
        position: start + offset,
        item: JSON.stringify(item),
      }));
      await this.db
        .insertInto('items')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }

  async find(name: string): Promise<RunRow | null> {
    const query = this.db.selectFrom('runs').selectAll().where('name', '=', name);
    const row = await query.executeTakeFirst();
    return row ? toRunRow(row) : null;
  }

  /** Oldest first. */
  async names(): Promise<string[]> {
    const query = this.db.selectFrom('runs').select('name').orderBy('created_at').orderBy('name');
    return (await query.execute()).map(({ name }) => name);
  }

  async items(runId: string): Promise<Item[]> {
    const query = this.db.selectFrom('items').select('item').where('run_id', '=', runId);
    return (await query.orderBy('position').execute()).map(({ item }) => JSON.parse(item));
  }

  async update(
    runId: string,
    changes: Partial<Pick<RunRow, 'definition' | 'warnings' | 'committed' | 'total'>>,
  ): Promise<void> {
    const { definition, warnings, committed, total } = changes;
    await this.db
      .updateTable('runs')
      .set({
        definition: definition === undefined ? undefined : JSON.stringify(definition),
        warnings: warnings && JSON.stringify(warnings),
        committed,
        total,
      })
      .where('id', '=', runId)
      .execute();
  }

  /** Call it in a transaction. */
  async remove(runId: string): Promise<void> {
    for (const table of ['calls', 'debates', 'outlines', 'corrections', 'items'] as const) {
      await this.db.deleteFrom(table).where('run_id', '=', runId).execute();
    }
    await this.db.deleteFrom('runs').where('id', '=', runId).execute();
  }
}
