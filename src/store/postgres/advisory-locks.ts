import { randomUUID } from 'node:crypto';
import { ElenchusError } from '../../core/errors.ts';
import { digest } from '../../core/random.ts';
import type { Locks, Release } from '../backend.ts';
import { inUse, thisProcess } from '../lock-holder.ts';
import { Connection, type ConnectionSettings } from './connection.ts';
import { Interruption, stateOf } from './errors.ts';
import type { Patience } from './patience.ts';

const HEARTBEAT_MS = 1000;
/** Long enough for the server to notice that a holder has just been killed. */
const WAIT_MS = 300;
const LOCK_TIMEOUT = '55P03';

/** An advisory lock's key. Those of a database are common to its schemas. */
export const lockKey = (...parts: string[]): string =>
  BigInt(`0x${digest('elenchus', ...parts).slice(0, 15)}`).toString();

/** Run locks, on a session of their own. The table `lock_holders` says who took each last. */
export class AdvisoryLocks implements Locks {
  private readonly loss = new AbortController();
  readonly lost = this.loss.signal;
  private readonly settings: ConnectionSettings;
  private readonly patience: Patience;
  private readonly token = randomUUID();
  /** A session can take its own lock twice, so these are refused here. */
  private readonly claimed = new Set<string>();
  private readonly held = new Set<string>();
  private connection: Connection | null = null;
  private confirming: Promise<Connection> | null = null;
  private confirmedAt = 0;
  private heartbeat: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(settings: ConnectionSettings, patience: Patience) {
    this.settings = settings;
    this.patience = patience;
  }

  async acquire(name: string): Promise<Release> {
    if (this.claimed.has(name)) throw inUse(name, thisProcess());
    this.claimed.add(name);
    try {
      await this.patience.persist(async () => this.take(await this.session(), name));
    } catch (error) {
      this.claimed.delete(name);
      throw error;
    }
    this.heartbeat ??= setInterval(() => {
      if (this.held.size > 0) this.confirm().catch(() => {});
    }, HEARTBEAT_MS).unref();
    return () => this.release(name);
  }

  isHeld(name: string): Promise<boolean> {
    const holders = `select from pg_locks
      where locktype = 'advisory' and granted and objsubid = 1
      and (classid::bigint << 32 | objid::bigint) = ${this.keyOf(name)}
      and database = (select oid from pg_database where datname = current_database())`;
    return this.patience.persist(
      async () => (await (await this.session()).query(holders)).rows.length > 0,
    );
  }

  /** Comes before every write, so that after a restart the locks are taken again first. */
  async checkHeld(): Promise<void> {
    if (this.held.size > 0) await this.session();
    this.lost.throwIfAborted();
  }

  close(): void {
    this.isClosed = true;
    clearInterval(this.heartbeat);
    this.connection?.close();
  }

  private keyOf(name: string): string {
    return lockKey(this.settings.address.schema, 'run', name);
  }

  private async take(connection: Connection, name: string): Promise<void> {
    const key = this.keyOf(name);
    if (!(await tryLock(connection, key)))
      throw inUse(name, (await holderOf(connection, key))?.holder);
    try {
      await connection.query(
        `insert into lock_holders values (${key}, $1, $2)
          on conflict (key) do update set holder = $1, token = $2`,
        [thisProcess(), this.token],
      );
    } catch (error) {
      await connection.query(`select pg_advisory_unlock(${key})`).catch(() => {});
      throw error;
    }
    this.held.add(name);
  }

  /** It cannot fail: a lock whose session is gone is free. */
  private async release(name: string): Promise<void> {
    if (!this.connection?.isOpen) await this.confirming?.catch(() => {});
    const key = this.keyOf(name);
    const wasHeld = this.held.delete(name);
    this.claimed.delete(name);
    if (!wasHeld) return;
    const unlock = `delete from lock_holders where key = ${key} and token = '${this.token}'`;
    await this.connection?.query(unlock).catch(() => {});
    await this.connection?.query(`select pg_advisory_unlock(${key})`).catch(() => {});
  }

  private async session(): Promise<Connection> {
    const isInDoubt = this.confirmedAt < (this.patience.latest?.at ?? 0);
    return this.connection?.isOpen && !isInDoubt ? this.connection : this.confirm();
  }

  private confirm(): Promise<Connection> {
    this.confirming ??= this.pingOrReopen().finally(() => {
      this.confirming = null;
    });
    return this.confirming;
  }

  private async pingOrReopen(): Promise<Connection> {
    const startedAt = performance.now();
    if (this.connection?.isOpen) await this.connection.query('select');
    else this.connection = await this.reopen();
    if (this.isClosed) this.connection.close();
    this.confirmedAt = startedAt;
    return this.connection;
  }

  private async reopen(): Promise<Connection> {
    const connection = await Connection.open(this.settings);
    const name = `elenchus locks ${this.token}`;
    try {
      // After a break in the network, our own old session may live on with the locks.
      await connection.query(`
        select pg_terminate_backend(pid) from pg_stat_activity where application_name = '${name}';
        set application_name = '${name}'`);
      for (const lock of this.held) await this.retake(connection, lock);
      return connection;
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  /** A process that came and went meanwhile may have changed the run, so that is a loss too. */
  private async retake(connection: Connection, name: string): Promise<void> {
    const key = this.keyOf(name);
    const isTaken = await tryLock(connection, key);
    const last = await holderOf(connection, key);
    if (last?.token === this.token) {
      if (!isTaken) throw new Interruption('store', `The lock of "${name}" is not yet free.`);
      if (this.held.has(name)) return;
    } else if (this.held.delete(name)) {
      const message = `While the database was away, ${last?.holder ?? 'another process'} took over "${name}".`;
      this.loss.abort(new ElenchusError('store', message));
    }
    if (isTaken) await connection.query(`select pg_advisory_unlock(${key})`);
  }
}

async function tryLock(connection: Connection, key: string): Promise<boolean> {
  try {
    await connection.query(`set local lock_timeout = ${WAIT_MS}; select pg_advisory_lock(${key})`);
    return true;
  } catch (error) {
    if (stateOf(error) === LOCK_TIMEOUT) return false;
    throw error;
  }
}

async function holderOf(connection: Connection, key: string) {
  const text = `select holder, token from lock_holders where key = ${key}`;
  return (await connection.query<{ holder: string; token: string }>(text)).rows[0];
}
