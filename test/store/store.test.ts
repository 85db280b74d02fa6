import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { MIGRATIONS, migrate } from '../../src/store/migrations.ts';
import { openSqlite } from '../../src/store/sqlite.ts';
import { openStore } from '../../src/store/store.ts';
import { tempFolder } from '../support/folders.ts';
import { itemsOf } from '../support/runs.ts';

async function storeWithRun() {
  const folder = tempFolder();
  const store = await openStore(folder, 'write');
  const run = await store.runs.create('kept', { kind: 'test' }, itemsOf(450));
  const db = openSqlite(join(folder, 'elenchus.db'));
  onTestFinished(() => Promise.all([store.close(), db.destroy()]));
  return { folder, store, run, db };
}

const addColumn = (db) => db.schema.alterTable('runs').addColumn('note', 'text').execute();

it('applies only the migrations that a store lacks, and keeps its data', async () => {
  const { store, run, db } = await storeWithRun();
  await migrate(db, [...MIGRATIONS, addColumn]);
  await migrate(db, [...MIGRATIONS, addColumn]);
  expect((await sql`select name, note from runs`.execute(db)).rows).toEqual([
    { name: 'kept', note: null },
  ]);
  expect(await store.runs.items(run.id)).toEqual(itemsOf(450));
});

it('stays at its old version when a migration fails', async () => {
  const { db } = await storeWithRun();
  const broken = () => Promise.reject(new Error('Broken.'));
  await expect(migrate(db, [...MIGRATIONS, addColumn, broken])).rejects.toThrow('Broken.');
  await expect(sql`select note from runs`.execute(db)).rejects.toThrow(/no such column/);
});

it('refuses a store of a later format', async () => {
  const { folder, db } = await storeWithRun();
  await migrate(db, [...MIGRATIONS, addColumn]);
  await expect(openStore(folder, 'read')).rejects.toThrow(/Upgrade Elenchus/);
});

it('names a damaged file', async () => {
  const folder = tempFolder({
    'elenchus.db': 'This is no database, though it is long enough.'.repeat(9),
  });
  await expect(openStore(folder, 'read')).rejects.toThrow(/elenchus\.db.*not a database/);
});

it('makes no folder to read, and ignores only its own files in a shared one', async () => {
  const folder = tempFolder({ 'notes.txt': 'Mine.' });
  for (const [name, access] of [
    ['absent', 'read'],
    ['own', 'write'],
    ['.', 'write'],
  ]) {
    await (await openStore(join(folder, name), access)).close();
  }
  expect(existsSync(join(folder, 'absent'))).toBe(false);
  expect(readFileSync(join(folder, 'own/.gitignore'), 'utf8')).toBe('*\n');
  expect(readFileSync(join(folder, '.gitignore'), 'utf8')).toBe('/elenchus.db*\n/locks/\n');
});
