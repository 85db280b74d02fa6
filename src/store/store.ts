import { ElenchusError } from '../core/errors.ts';
import type { Access, Backend, Locks, StoreContext, StoredState } from './backend.ts';
import { CorrectionTable } from './correction-table.ts';
import { DebateTable, OutlinedDebateTable } from './debate-table.ts';
import { DocumentTable } from './document-table.ts';
import { EmbeddingTable } from './embedding-table.ts';
import { openFolder } from './folder.ts';
import { Journal } from './journal.ts';
import { LessonTable } from './lesson-table.ts';
import { isAddress, isDatabaseUrl } from './location.ts';
import { OutlineTable } from './outline-table.ts';
import { RunTable } from './run-table.ts';
import type { Database } from './schema.ts';

export class Store {
  readonly runs: RunTable;
  readonly debates: DebateTable;
  readonly outlines: OutlineTable;
  readonly corrections: CorrectionTable;
  readonly journal: Journal;
  readonly lessons: LessonTable;
  readonly embeddings: EmbeddingTable;
  readonly documents: DocumentTable;
  readonly locks: Locks;
  /** It is no part of any transaction, so use it outside them. */
  readonly shared: StoredState;
  private readonly backend: Backend;
  private readonly db: Database;

  constructor(backend: Backend, db = backend.db, debates = new DebateTable(db)) {
    this.backend = backend;
    this.db = db;
    this.locks = backend.locks;
    this.shared = backend.shared;
    this.runs = new RunTable(db);
    this.debates = debates;
    this.outlines = new OutlineTable(db);
    this.corrections = new CorrectionTable(db);
    this.journal = new Journal(db);
    this.lessons = new LessonTable(db);
    this.embeddings = new EmbeddingTable(db);
    this.documents = new DocumentTable(db);
  }

  /**
   * All of the work is kept, or none, and transactions take turns. It must begin with a write, and
   * use only the store given. After a break in a database's connection it runs again from the start.
   */
  transaction<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.outermost().transaction((db) => work(new Store(this.backend, db)), true);
  }

  /** A transaction for work that cannot run again, such as reading a stream. A break fails it. */
  transactionOnce<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.outermost().transaction((db) => work(new Store(this.backend, db)), false);
  }

  /** The work sees one state of the store from start to end, and cannot write. It may run again. */
  snapshot<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.outermost().snapshot((db) => work(new Store(this.backend, db)));
  }

  /** The same store, for figures: `debates.all` gives outlines, whose replies are filler. */
  inOutline(): Store {
    return new Store(this.backend, this.db, new OutlinedDebateTable(this.db));
  }

  /** Whether the store has been made, deleted or replaced since it was opened. */
  isReplaced(): Promise<boolean> {
    return this.backend.isReplaced();
  }

  close(): Promise<void> {
    return this.backend.close();
  }

  private outermost(): Backend {
    if (this.db !== this.backend.db) throw new Error('Transactions do not nest.');
    return this.backend;
  }
}

/** Opens the store in a folder or a database. To read one that does not exist is to read an empty one. */
export async function openStore(
  location: string,
  access: Access,
  context: StoreContext = {},
): Promise<Store> {
  if (isDatabaseUrl(location)) {
    const { openDatabase } = await import('./postgres/open.ts');
    return new Store(await openDatabase(location, access, context));
  }
  if (isAddress(location)) {
    throw new ElenchusError('usage', 'A store is a folder, or a URL that begins with postgres://.');
  }
  return new Store(await openFolder(location, access));
}
