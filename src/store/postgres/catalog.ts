import { ElenchusError } from '../../core/errors.ts';
import { type Address, addressOf } from './address.ts';
import { lockKey } from './advisory-locks.ts';
import { Connection, type Query } from './connection.ts';

/** What a database holds under the store's schema. */
export interface Found {
  encoding: string;
  hasSchema: boolean;
  hasTables: boolean;
  /** Of the table `store_format`. Null if there is no store. */
  identity: number | null;
  /** Whether this role could write to the store, or make it. */
  mayWrite: boolean;
}

const CHECK_SILENCE_MS = 10_000;

export async function lookUp(query: Query, { schema }: Address): Promise<Found> {
  const { rows } = await query<Found>(
    `select current_setting('server_encoding') as encoding,
      n.oid is not null as "hasSchema",
      exists (select from pg_class where relnamespace = n.oid) as "hasTables",
      c.oid as identity,
      current_setting('transaction_read_only') = 'off' and coalesce(
        has_table_privilege(c.oid, 'insert'),
        has_schema_privilege(n.oid, 'create'),
        has_database_privilege(current_database(), 'create')) as "mayWrite"
    from (select) as one
    left join pg_namespace n on nspname = $1
    left join pg_class c on relnamespace = n.oid and relname = 'store_format'`,
    [schema],
  );
  return rows[0] as Found;
}

export function checkUsable(found: Found, { shown, schema }: Address, isWriting: boolean): void {
  const refusal = (cause: string): ElenchusError =>
    new ElenchusError('usage', `Cannot use the store ${shown}: ${cause}`);
  if (found.encoding !== 'UTF8') {
    throw refusal(`the database's encoding is ${found.encoding}. Create one in UTF8.`);
  }
  if (found.hasTables && found.identity === null) {
    throw refusal(`the schema "${schema}" holds other tables. Name another with ?schema=NAME.`);
  }
  if (isWriting && !found.mayWrite) {
    const right =
      found.identity === null ? `create the schema "${schema}" and its tables` : 'write';
    throw refusal(
      `this role may not ${right}. Grant it that right, or use another role or server.`,
    );
  }
}

/** Throws what a run would, and makes nothing. */
export async function checkWritable(url: string, signal: AbortSignal | undefined): Promise<void> {
  const address = addressOf(url);
  const connection = await Connection.open({ address, signal, silenceMs: CHECK_SILENCE_MS });
  const found = await lookUp(connection.query, address).finally(() => connection.close());
  checkUsable(found, address, true);
}

/** Makes the schema, and the tables that come before any migration, in one transaction. */
export const makingSchema = ({ schema }: Address, { hasSchema }: Found): string => `
  select pg_advisory_xact_lock(${lockKey(schema, 'making')});
  ${hasSchema ? '' : `create schema if not exists "${schema}";`}
  create table if not exists "${schema}".store_format (id integer primary key, version integer);
  create table if not exists "${schema}".receipts (
    writer uuid primary key, serial bigint, written_at timestamptz);
  create table if not exists "${schema}".lock_holders (
    key bigint primary key, holder text, token uuid)`;
