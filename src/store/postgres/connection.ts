import type { Socket } from 'node:net';
import pg from 'pg';
import type { Address } from './address.ts';
import { Interruption, storeError } from './errors.ts';

export type Query = <Row = Record<string, unknown>>(
  text: string,
  values?: readonly unknown[],
) => Promise<{ rows: Row[]; rowCount: number | null }>;

export interface ConnectionSettings {
  address: Address;
  /** How long the server may say nothing before it is asked whether it is still at work. */
  silenceMs: number;
  /** Once it aborts, a silent server gets only a moment. */
  signal: AbortSignal | undefined;
}

const LAST_MOMENT_MS = 1000;

/** Counts and sums come as text, since they could pass 2^53. Ours cannot. */
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

/** The keepalives make the server free a vanished machine's locks in about half a minute. */
const sessionSettings = (schema: string): string => `
  set search_path = "${schema}"; set default_transaction_isolation = 'read committed';
  set extra_float_digits = 3; set jit = off;
  set tcp_keepalives_idle = 15; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3;
  set tcp_user_timeout = 30000;
  select pg_backend_pid() as pid`;

/** Texts are stored as JSON, so only a name can hold a NUL. It goes as a lone surrogate does. */
const storable = (value: unknown): unknown =>
  typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value;

/** One session, which runs its statements in turn and never waits on a dead network for long. */
export class Connection {
  isOpen = true;
  private readonly settings: ConnectionSettings;
  private readonly client: pg.Client;
  private pid: number | undefined;
  private pending = 0;
  private answered = 0;
  private last: Promise<unknown> = Promise.resolve();
  private fault: unknown;
  private watched: Socket | undefined;

  private constructor(settings: ConnectionSettings) {
    this.settings = settings;
    this.client = new pg.Client({
      connectionString: settings.address.url,
      fallback_application_name: 'elenchus',
      types,
    });
    this.client.on('error', (error) => this.destroy(error));
    settings.signal?.addEventListener('abort', this.watch);
  }

  static async open(settings: ConnectionSettings): Promise<Connection> {
    const connection = await Connection.connect(settings);
    const { rows } = await connection
      .query<{ pid: number }>(sessionSettings(settings.address.schema))
      .catch((error: unknown) => {
        connection.destroy(error);
        throw error;
      });
    connection.pid = rows[0]?.pid;
    return connection;
  }

  private static async connect(settings: ConnectionSettings): Promise<Connection> {
    let connection: Connection | undefined;
    try {
      connection = new Connection(settings);
      const { client } = connection;
      await connection.awaiting(() => client.connect());
      return connection;
    } catch (error) {
      connection?.destroy(error);
      throw connection ? error : storeError(settings.address, error);
    }
  }

  /** With no values the text may hold several statements, and the rows are the last one's. */
  readonly query: Query = (text, values) => {
    const answer = this.last.then(() =>
      this.awaiting(() => this.client.query(text, values?.map(storable))),
    );
    this.last = answer.catch(() => {});
    return answer.then((results) => (Array.isArray(results) ? results.at(-1) : results));
  };

  /** Says goodbye, and does not wait for an answer. */
  close(): void {
    if (this.isOpen) this.client.end().catch(() => {});
    this.destroy(new Error('it is closed'));
  }

  private destroy(fault: unknown): void {
    this.isOpen = false;
    this.fault ??= fault;
    this.settings.signal?.removeEventListener('abort', this.watch);
    this.socket.destroy();
  }

  private async awaiting<T>(send: () => Promise<T>): Promise<T> {
    this.pending++;
    try {
      const answer = send();
      this.watch();
      return await answer;
    } catch (cause) {
      const error = storeError(this.settings.address, this.fault ?? cause);
      if (error instanceof Interruption) this.destroy(cause);
      throw error;
    } finally {
      this.pending--;
      this.answered++;
      this.watch();
    }
  }

  private get socket(): Socket {
    return this.client.connection.stream as Socket;
  }

  /** An idle connection does not keep the process alive. */
  private readonly watch = (): void => {
    if (!this.isOpen) return;
    const { signal, silenceMs } = this.settings;
    // With TLS the socket is replaced as the connection opens.
    this.watched?.off('timeout', this.checkOnServer).setTimeout(0);
    this.watched = this.socket;
    const limitMs = signal?.aborted ? LAST_MOMENT_MS : silenceMs;
    if (this.pending === 0) this.watched.unref();
    else this.watched.ref().setTimeout(limitMs, this.checkOnServer);
  };

  private readonly checkOnServer = async (): Promise<void> => {
    const { answered } = this;
    const isAtWork = await this.isAtWork().catch(() => false);
    // An answer that came while this process was busy is read only now.
    await new Promise((resolve) => setTimeout(resolve, 50));
    if (isAtWork || answered !== this.answered) this.watch();
    else this.destroy(new Error('the server does not answer'));
  };

  /** A statement may rightly take long, so a second connection asks. */
  private async isAtWork(): Promise<boolean> {
    if (this.pid === undefined || this.settings.signal?.aborted) return false;
    const other = await Connection.connect(this.settings);
    const active = `select from pg_stat_activity where pid = ${this.pid} and state = 'active'`;
    return (await other.query(active).finally(() => other.close())).rows.length > 0;
  }
}
