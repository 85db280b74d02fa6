import { type ColumnDataType, type CreateTableBuilder, sql } from 'kysely';
import { ElenchusError } from '../core/errors.ts';
import { countOldRevisions } from './format-1.ts';
import type { Database } from './schema.ts';

export type Migration = (db: Database) => Promise<void>;

async function createTable(
  db: Database,
  name: string,
  key: string[],
  columns: Record<string, ColumnDataType>,
): Promise<void> {
  await Object.entries(columns)
    .reduce(
      (table, [column, type]) => table.addColumn(column, type),
      db.schema.createTable(name) as CreateTableBuilder<string, string>,
    )
    .addPrimaryKeyConstraint(`${name}_key`, key)
    .execute();
}

const createFirstTables: Migration = async (db) => {
  await createTable(db, 'runs', ['id'], {
    id: 'text',
    name: 'text',
    created_at: 'text',
    definition: 'text',
    warnings: 'text',
    total: 'integer',
    committed: 'integer',
  });
  await db.schema.createIndex('runs_name').on('runs').column('name').unique().execute();
  const ofItem = { run_id: 'text', position: 'integer' } as const;
  await createTable(db, 'items', ['run_id', 'position'], { ...ofItem, item: 'text' });
  await createTable(db, 'debates', ['run_id', 'position'], {
    ...ofItem,
    has_failed_calls: 'integer',
    repairs: 'integer',
    taught: 'text',
    debate: 'text',
  });
  await createTable(db, 'calls', ['run_id', 'position', 'call_key', 'request_hash'], {
    ...ofItem,
    call_key: 'text',
    request_hash: 'text',
    model: 'text',
    purpose: 'text',
    status: 'text',
    input_tokens: 'integer',
    output_tokens: 'integer',
    is_estimated: 'integer',
    cost: 'double precision',
    result: 'text',
  });
  await createTable(db, 'lessons', ['id'], {
    id: 'text',
    memory: 'text',
    text: 'text',
    enabled: 'integer',
    taught_order: 'integer',
  });
  await db.schema
    .createIndex('lessons_order')
    .on('lessons')
    .columns(['memory', 'taught_order'])
    .execute();
  await createTable(db, 'lesson_sources', ['lesson_id', 'run', 'item_id'], {
    lesson_id: 'text',
    run: 'text',
    item_id: 'text',
  });
  await createTable(db, 'embeddings', ['embedder', 'text_hash'], {
    embedder: 'text',
    text_hash: 'text',
    vector: 'text',
  });
  await createTable(db, 'documents', ['kind', 'name'], {
    kind: 'text',
    name: 'text',
    document: 'text',
  });
};

/** It copies nothing: the outlines of older debates are made when they are first read. */
const addOutlinesAndCorrections: Migration = async (db) => {
  await db.schema
    .alterTable('debates')
    .addColumn('revision', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
  await countOldRevisions(db);
  const ofItem = { run_id: 'text', position: 'integer' } as const;
  await createTable(db, 'outlines', ['run_id', 'position'], {
    ...ofItem,
    revision: 'integer',
    outline: 'text',
  });
  await createTable(db, 'corrections', ['run_id', 'position', 'turn'], {
    ...ofItem,
    turn: 'integer',
    label: 'text',
    note: 'text',
    corrected_at: 'text',
  });
  // These two hold every column that a count needs, so that none reads past a transcript.
  await db.schema
    .createIndex('debates_states')
    .on('debates')
    .columns(['run_id', 'position', 'revision', 'has_failed_calls'])
    .execute();
  await db.schema
    .createIndex('calls_usage')
    .on('calls')
    .columns(['run_id', 'model', 'purpose', 'status'])
    .columns(['input_tokens', 'output_tokens', 'is_estimated', 'cost'])
    .execute();
};

/** A store's format version is how many of these it has had. Only ever append. */
export const MIGRATIONS: Migration[] = [createFirstTables, addOutlinesAndCorrections];

export async function formatVersion(db: Database): Promise<number> {
  const row = await db.selectFrom('store_format').select('version').executeTakeFirst();
  return row?.version ?? 0;
}

/** Brings a store up to date in one transaction, so a kill leaves it at its old version. */
export async function migrate(db: Database, migrations = MIGRATIONS): Promise<void> {
  await sql`create table if not exists store_format (id integer primary key, version integer)`.execute(
    db,
  );
  if ((await formatVersion(db)) === migrations.length) return;
  await db.transaction().execute(async (transaction) => {
    // Writing first takes the lock, so that two processes cannot both migrate.
    await transaction
      .insertInto('store_format')
      .values({ id: 1, version: 0 })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ id: 1 }))
      .execute();
    const version = await formatVersion(transaction);
    if (version > migrations.length) {
      throw new ElenchusError(
        'store',
        `The store has format ${version}, and this Elenchus reads up to ${migrations.length}. Upgrade Elenchus.`,
      );
    }
    for (const migration of migrations.slice(version)) await migration(transaction);
    await transaction.updateTable('store_format').set({ version: migrations.length }).execute();
  });
}
