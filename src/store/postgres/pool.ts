import PQueue from 'p-queue';
import { Connection, type ConnectionSettings, type Query } from './connection.ts';
import { Interruption } from './errors.ts';

const SIZE = 4;

/**
 * A few connections, opened as they are needed. It cannot deadlock, because nothing that holds one
 * asks for another. pg's own pool would let each waiting statement time out on a dead network in
 * turn, so that 200 of them took minutes to fail; here the first failure fails all that wait.
 */
export class ConnectionPool {
  private readonly settings: ConnectionSettings;
  private readonly slots = new PQueue({ concurrency: SIZE });
  private readonly idle: Connection[] = [];
  private failure: Interruption | null = null;
  private isClosed = false;

  constructor(settings: ConnectionSettings) {
    this.settings = settings;
  }

  use<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const failureBefore = this.failure;
    return this.slots.add(async () => {
      if (this.failure !== failureBefore) throw this.failure;
      let connection: Connection | undefined;
      try {
        connection = await this.take();
        return await work(connection.query);
      } catch (error) {
        if (error instanceof Interruption) {
          this.failure = error;
          // What broke one has likely broken the others, and they would take as long to show it.
          if (connection) this.closeIdle();
        }
        throw error;
      } finally {
        if (this.isClosed) connection?.close();
        else if (connection?.isOpen) this.idle.push(connection);
      }
    });
  }

  close(): void {
    this.isClosed = true;
    this.closeIdle();
  }

  private async take(): Promise<Connection> {
    for (let next = this.idle.pop(); next; next = this.idle.pop()) if (next.isOpen) return next;
    return Connection.open(this.settings);
  }

  private closeIdle(): void {
    for (const connection of this.idle.splice(0)) connection.close();
  }
}
