import { randomUUID } from 'node:crypto';
import PQueue from 'p-queue';
import { ElenchusError } from '../../core/errors.ts';
import { type AdvisoryLocks, lockKey } from './advisory-locks.ts';
import type { Query } from './connection.ts';
import type { Patience } from './patience.ts';
import type { ConnectionPool } from './pool.ts';

export interface TransactionParts {
  schema: string;
  pool: ConnectionPool;
  patience: Patience;
  locks: AdvisoryLocks;
}

export interface Writing<T, Row> {
  /** A statement that goes with the `begin`, which saves a round trip. The work gets its rows. */
  first?: string;
  /** False if the work uses something up, such as a stream. */
  isRepeatable: boolean;
  work(query: Query, rows: Row[]): Promise<T>;
}

async function undoingOnError<T>(query: Query, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    // If this fails, so has the connection, and that is the real cause.
    await query('rollback');
    throw error;
  }
}

export const inSnapshot = <T>(
  { pool, patience }: TransactionParts,
  work: (query: Query) => Promise<T>,
): Promise<T> =>
  patience.persist(() =>
    pool.use((query) =>
      undoingOnError(query, async () => {
        await query('begin isolation level repeatable read, read only');
        const result = await work(query);
        await query('commit');
        return result;
      }),
    ),
  );

/**
 * Transactions on one subject, which take turns across all processes, as all of SQLite's do. Each
 * commits with a receipt, so that one whose answer was lost is not applied twice.
 */
export class Writer {
  private readonly parts: TransactionParts;
  private readonly key: string;
  private readonly id = randomUUID();
  /** Those that wait here hold no connection. */
  private readonly turns = new PQueue({ concurrency: 1 });
  private serial = 0;

  constructor(parts: TransactionParts, subject: string) {
    this.parts = parts;
    this.key = lockKey(parts.schema, 'writer', subject);
  }

  write<T, Row = never>(writing: Writing<T, Row>): Promise<T> {
    return this.turns.add(() => this.persist(writing, ++this.serial));
  }

  private persist<T, Row>(writing: Writing<T, Row>, serial: number): Promise<T> {
    const { pool, patience, locks } = this.parts;
    const begin = `begin; select pg_advisory_xact_lock(${this.key}); ${writing.first ?? ''}`;
    const receipt = `select from receipts where writer = '${this.id}' and serial = ${serial}`;
    const commit = `insert into receipts values ('${this.id}', ${serial}, now())
      on conflict (writer) do update set serial = ${serial}, written_at = now(); commit`;
    let hasBegun = false;
    let sent: { result: T } | undefined;

    const attempt = async (query: Query): Promise<T> => {
      // The lock also waits for our own earlier attempt to end, one way or the other.
      const { rows } = await query<Row>(begin);
      if (sent && (await query(receipt)).rows.length > 0) {
        await query('rollback');
        return sent.result;
      }
      if (hasBegun && !writing.isRepeatable) {
        throw new ElenchusError(
          'store',
          'The connection to the database broke, and nothing was stored. Give the command again.',
        );
      }
      hasBegun = true;
      sent = { result: await writing.work(query, rows) };
      await locks.checkHeld();
      await query(commit);
      return sent.result;
    };
    return patience.persist(() => pool.use((query) => undoingOnError(query, () => attempt(query))));
  }
}
