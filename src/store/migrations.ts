import { type CreateTableBuilder, sql } from 'kysely';
import { ElenchusError } from '../core/errors.ts';
import { countOldRevisions } from './format-1.ts';
import type { Database } from './schema.ts';

type Dialect = 'sqlite' | 'postgres';

export type Migration = (db: Database, dialect: Dialect) => Promise<void>;

type ColumnType = 'text' | 'integer' | 'double precision';

/** As SQLite's are: ordered by bytes, whatever the database's language, and 64 bits wide. */
const POSTGRES_TYPES = {
  text: sql`text collate "C"`,
  integer: sql`bigint`,
  'double precision': sql`double precision`,
};

const tableMaker =
  (db: Database, dialect: Dialect) =>
  (name: string, key: string[], columns: Record<string, ColumnType>): Promise<void> =>
    Object.entries(columns)
      .reduce(
        (table, [column, type]) =>
          table.addColumn(column, dialect === 'postgres' ? POSTGRES_TYPES[type] : type),
        db.schema.createTable(name) as CreateTableBuilder<string, string>,
      )
      .addPrimaryKeyConstraint(`${name}_key`, key)
      .execute();

const createFirstTables: Migration = async (db, dialect) => {
  const createTable = tableMaker(db, dialect);
  await createTable('runs', ['id'], {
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
  await createTable('items', ['run_id', 'position'], { ...ofItem, item: 'text' });
  await createTable('debates', ['run_id', 'position'], {
    ...ofItem,
    has_failed_calls: 'integer',
    repairs: 'integer',
    taught: 'text',
    debate: 'text',
  });
  await createTable('calls', ['run_id', 'position', 'call_key', 'request_hash'], {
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
  await createTable('lessons', ['id'], {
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
  await createTable('lesson_sources', ['lesson_id', 'run', 'item_id'], {
    lesson_id: 'text',
    run: 'text',
    item_id: 'text',
  });
  if (dialect === 'postgres') {
    // An entry of its indexes holds 2,700 bytes, and an item's id can be a whole prompt.
    await sql`alter table lesson_sources drop constraint lesson_sources_key;
      create unique index lesson_sources_key on lesson_sources (lesson_id, md5(run), md5(item_id))`.execute(
      db,
    );
  }
  await createTable('embeddings', ['embedder', 'text_hash'], {
    embedder: 'text',
    text_hash: 'text',
    vector: 'text',
  });
  await createTable('documents', ['kind', 'name'], {
    kind: 'text',
    name: 'text',
    document: 'text',
  });
};

/** It copies nothing: the outlines of older debates are made when they are first read. */
const addOutlinesAndCorrections: Migration = async (db, dialect) => {
  const createTable = tableMaker(db, dialect);
  await db.schema
    .alterTable('debates')
    .addColumn('revision', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
  if (dialect === 'sqlite') await countOldRevisions(db);
  const ofItem = { run_id: 'text', position: 'integer' } as const;
  await createTable('outlines', ['run_id', 'position'], {
    ...ofItem,
    revision: 'integer',
    outline: 'text',
  });
  await createTable('corrections', ['run_id', 'position', 'turn'], {
    ...ofItem,
    turn: 'integer',
    label: 'text',
    note: 'text',
    corrected_at: 'text',
  });
  // PostgreSQL keeps long texts apart from their rows.
  if (dialect === 'postgres') return;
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

/** Throws if the store is of a later format. */
export function isUpToDate(version: number, migrations = MIGRATIONS): boolean {
  if (version <= migrations.length) return version === migrations.length;
  throw new ElenchusError(
    'store',
    `The store has format ${version}, and this Elenchus reads up to ${migrations.length}. Upgrade Elenchus.`,
  );
}

/** Call it in a transaction, so that a kill leaves the store at its old version. */
export async function applyMigrations(
  db: Database,
  dialect: Dialect,
  migrations = MIGRATIONS,
): Promise<void> {
  // Writing first takes the lock, so that two processes cannot both migrate.
  await db
    .insertInto('store_format')
    .values({ id: 1, version: 0 })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ id: 1 }))
    .execute();
  const version = await formatVersion(db);
  if (isUpToDate(version, migrations)) return;
  for (const migration of migrations.slice(version)) await migration(db, dialect);
  await db.updateTable('store_format').set({ version: migrations.length }).execute();
}

/** Brings an SQLite store up to date. */
export async function migrate(db: Database, migrations = MIGRATIONS): Promise<void> {
  await sql`create table if not exists store_format (id integer primary key, version integer)`.execute(
    db,
  );
  if (isUpToDate(await formatVersion(db), migrations)) return;
  await db.transaction().execute((inside) => applyMigrations(inside, 'sqlite', migrations));
}
