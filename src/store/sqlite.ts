import { randomUUID } from 'node:crypto';
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement, sql } from 'kysely';
import Libsql from 'libsql';
import { ElenchusError, messageOf } from '../core/errors.ts';
import type { Database } from './schema.ts';

const BUSY_TIMEOUT_MS = 30_000;

/** Runs a step on the file, and turns a full disk or a damaged file into an error that names it. */
export function onFile<T>(file: string, step: () => T): T {
  try {
    return step();
  } catch (cause) {
    throw new ElenchusError('store', `Cannot use the store ${file}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

function connect(file: string): SqliteDatabase {
  const connection = onFile(file, () => {
    const opened = new Libsql(file);
    opened.exec(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}`);
    // With a write-ahead log, `normal` loses nothing when a process is killed.
    opened.exec('pragma journal_mode = wal; pragma synchronous = normal');
    return opened;
  });
  // A statement holds native memory that the collector does not see, so each is prepared once.
  const statements = new Map<string, SqliteStatement>();

  function prepare(sql: string): SqliteStatement {
    const statement = onFile(file, () => connection.prepare(sql));
    const step = <T>(action: () => T): T =>
      onFile(file, () => {
        try {
          return action();
        } catch (error) {
          statements.delete(sql);
          throw error;
        }
      });
    return {
      reader: statement.reader,
      all: (parameters) => step(() => statement.all(parameters)),
      run: (parameters) => step(() => statement.run(parameters)),
      iterate: (parameters) => step(() => statement.iterate(parameters)),
    };
  }

  return {
    get inTransaction(): boolean {
      return connection.inTransaction;
    },
    prepare(sql) {
      const statement = statements.get(sql) ?? prepare(sql);
      statements.set(sql, statement);
      return statement;
    },
    close() {
      statements.clear();
      connection.close();
    },
  };
}

export const openSqlite = (file: string): Database =>
  new Kysely({ dialect: new SqliteDialect({ database: connect(file) }) });

/** Reads the database as it is now, whatever others write meanwhile. It can block no writer. */
export const inSnapshot = <T>(db: Database, work: (db: Database) => Promise<T>): Promise<T> =>
  db.transaction().execute(async (transaction) => {
    // A pragma acts when it is prepared, so each needs a statement of its own.
    const setQueryOnly = (value: string) =>
      sql.raw(`pragma query_only = ${value} /* ${randomUUID()} */`).execute(transaction);
    await setQueryOnly('on');
    return work(transaction).finally(() => setQueryOnly('off'));
  });
