import { ElenchusError } from '../../core/errors.ts';
import type { Access, Backend, StoreContext } from '../backend.ts';
import { emptyBackend } from '../folder.ts';
import { applyMigrations, formatVersion, isUpToDate } from '../migrations.ts';
import { type Address, addressOf } from './address.ts';
import { AdvisoryLocks, lockKey } from './advisory-locks.ts';
import type { Query } from './connection.ts';
import { databaseOn } from './dialect.ts';
import { Patience } from './patience.ts';
import { Pool } from './pool.ts';
import { SharedInDatabase } from './shared-state.ts';
import { inSnapshot, Writer } from './transactions.ts';

const PATIENCE_MS = 60_000;
/** A dead network shows within two silences, which leaves most of the patience. */
const SILENCES_IN_PATIENCE = 6;

interface Found {
  encoding: string;
  hasSchema: boolean;
  /** Of the table `store_format`. Null if there is no store. */
  identity: number | null;
  hasTables: boolean;
}

async function lookUp(query: Query, schema: string): Promise<Found> {
  const tables = `from pg_class c join pg_namespace n on n.oid = relnamespace where nspname = $1`;
  const { rows } = await query<Found>(
    `select current_setting('server_encoding') as encoding,
      exists (select from pg_namespace where nspname = $1) as "hasSchema",
      (select c.oid ${tables} and relname = 'store_format') as identity,
      exists (select ${tables}) as "hasTables"`,
    [schema],
  );
  return rows[0] as Found;
}

function checkUsable({ encoding, identity, hasTables }: Found, { shown, schema }: Address): void {
  const refusal = (cause: string) =>
    new ElenchusError('store', `Cannot use the store ${shown}: ${cause}`);
  if (encoding !== 'UTF8') {
    throw refusal(`the database's encoding is ${encoding}. Create one with the encoding UTF8.`);
  }
  if (hasTables && identity === null) {
    throw refusal(`the schema "${schema}" holds other tables. Name another with ?schema=NAME.`);
  }
}

/** What a database needs beside the tables that a folder has too. */
const ownTables = ({ schema }: Address, { hasSchema }: Found): string => `
  select pg_advisory_xact_lock(${lockKey(schema, 'making')});
  ${hasSchema ? '' : `create schema if not exists "${schema}";`}
  create table if not exists store_format (id integer primary key, version integer);
  create table if not exists receipts (writer uuid primary key, serial bigint, written_at timestamptz);
  create table if not exists lock_holders (key bigint primary key, holder text, token uuid)`;

export async function openDatabase(
  url: string,
  access: Access,
  { signal, notify, patienceMs = PATIENCE_MS }: StoreContext,
): Promise<Backend> {
  const address = addressOf(url);
  const { schema } = address;
  const settings = { address, signal, silenceMs: patienceMs / SILENCES_IN_PATIENCE };
  const patience = new Patience({ patienceMs, signal, notify });
  const pool = new Pool(settings);
  const locks = new AdvisoryLocks(settings, patience);
  const parts = { schema, pool, patience, locks };
  const writer = new Writer(parts, 'store');

  const read: Query = (text, values) =>
    patience.persist(() => pool.use((query) => query(text, values)));
  const write: Query = (text, values) =>
    patience.persist(() => pool.use((query) => locks.checkHeld().then(() => query(text, values))));
  // A write that the server refused would end the whole snapshot.
  const refuse: Query = () =>
    Promise.reject(new ElenchusError('store', 'A snapshot of the store is readonly.'));
  const db = databaseOn(read, write);
  const transaction: Backend['transaction'] = (work, isRepeatable) =>
    writer.write({ isRepeatable, work: (query) => work(databaseOn(query)) });
  const close = async (): Promise<void> => {
    for (const part of [patience, locks, pool]) part.close();
  };

  try {
    let found = await lookUp(read, schema);
    checkUsable(found, address);
    if (found.identity === null && access === 'write') {
      await write(ownTables(address, found));
      found = await lookUp(read, schema);
    }
    const isReplaced = async () => (await lookUp(read, schema)).identity !== found.identity;
    if (found.identity === null) {
      const empty = await emptyBackend(locks);
      return { ...empty, isReplaced, close: () => empty.close().finally(close) };
    }
    // The server would say only that the tables do not exist.
    await read(`select from "${schema}".store_format`);
    if (!isUpToDate(await formatVersion(db))) {
      await transaction((inside) => applyMigrations(inside, 'postgres'), true);
    }
    // This also refuses a role that may only read, before anything is spent.
    if (access === 'write')
      await write(`delete from receipts where written_at < now() - interval '1 day'`);
    return {
      ...{ db, locks, transaction, isReplaced, close },
      shared: new SharedInDatabase(parts, db),
      snapshot: (work) => inSnapshot(parts, (query) => work(databaseOn(query, refuse))),
    };
  } catch (error) {
    await close();
    throw error;
  }
}
