import { ElenchusError } from '../../core/errors.ts';
import type { Access, Backend, StoreContext } from '../backend.ts';
import { emptyBackend } from '../folder.ts';
import { applyMigrations, formatVersion, isUpToDate } from '../migrations.ts';
import { addressOf } from './address.ts';
import { AdvisoryLocks } from './advisory-locks.ts';
import { checkUsable, lookUp, makingSchema } from './catalog.ts';
import type { Query } from './connection.ts';
import { databaseOn } from './dialect.ts';
import { asUsage, isWrongSetting } from './errors.ts';
import { PATIENCE_MS, Patience } from './patience.ts';
import { ConnectionPool } from './pool.ts';
import { SharedInDatabase } from './shared-state.ts';
import { inSnapshot, Writer } from './transactions.ts';

/** A dead network shows within two silences, which leaves most of the patience. */
const SILENCES_IN_PATIENCE = 6;

const FORGET_RECEIPTS = "delete from receipts where written_at < now() - interval '1 day'";

export async function openDatabase(
  url: string,
  access: Access,
  { signal, notify, patienceMs = PATIENCE_MS }: StoreContext,
): Promise<Backend> {
  const address = addressOf(url);
  const { schema } = address;
  const settings = { address, signal, silenceMs: patienceMs / SILENCES_IN_PATIENCE };
  const patience = new Patience({ url, patienceMs, signal, notify });
  const pool = new ConnectionPool(settings);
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
    let found = await lookUp(read, address);
    checkUsable(found, address, access === 'write');
    if (found.identity === null && access === 'write') {
      await write(makingSchema(address, found));
      found = await lookUp(read, address);
    }
    const isReplaced = async () => (await lookUp(read, address)).identity !== found.identity;
    if (found.identity === null) {
      const empty = await emptyBackend(locks);
      return { ...empty, isReplaced, close: () => empty.close().finally(close) };
    }
    // To a role that may not use the schema, the server would say only that the tables do not exist.
    await read(`select from "${schema}".store_format`);
    if (!isUpToDate(await formatVersion(db))) {
      await transaction((inside) => applyMigrations(inside, 'postgres'), true);
    }
    if (access === 'write') await write(FORGET_RECEIPTS);
    return {
      ...{ db, locks, transaction, isReplaced, close },
      shared: new SharedInDatabase(parts, db),
      snapshot: (work) => inSnapshot(parts, (query) => work(databaseOn(query, refuse))),
    };
  } catch (error) {
    await close();
    throw isWrongSetting(error) ? asUsage(error) : error;
  }
}
