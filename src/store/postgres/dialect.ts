import {
  type CompiledQuery,
  type DatabaseConnection,
  DummyDriver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
} from 'kysely';
import type { Database } from '../schema.ts';
import type { Query } from './connection.ts';

/** Kysely's own driver holds on to a connection, so it could not repeat a statement on another. */
class Driver extends DummyDriver {
  private readonly connection: DatabaseConnection;

  constructor(read: Query, write: Query) {
    super();
    this.connection = {
      async executeQuery<Row>({ sql, parameters, query }: CompiledQuery) {
        const send = query.kind === 'SelectQueryNode' ? read : write;
        const { rows, rowCount } = await send<Row>(sql, parameters);
        return { rows, numAffectedRows: BigInt(rowCount ?? 0) };
      },
      streamQuery() {
        throw new Error('A store reads in pages, and streams nothing.');
      },
    };
  }

  override async acquireConnection(): Promise<DatabaseConnection> {
    return this.connection;
  }

  override async beginTransaction(): Promise<void> {
    throw new Error('Use Store.transaction, which can begin again after a restart.');
  }
}

/** A query builder that sends its selects to `read`, and all else to `write`. */
export const databaseOn = (read: Query, write: Query = read): Database =>
  new Kysely({
    dialect: {
      createDriver: () => new Driver(read, write),
      createAdapter: () => new PostgresAdapter(),
      createQueryCompiler: () => new PostgresQueryCompiler(),
      createIntrospector: (db) => new PostgresIntrospector(db),
    },
  });
