import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ElenchusError, messageOf } from '../core/errors.ts';
import { CorrectionTable } from './correction-table.ts';
import { DebateTable, OutlinedDebateTable } from './debate-table.ts';
import { DocumentTable } from './document-table.ts';
import { EmbeddingTable } from './embedding-table.ts';
import { readAsFormat2 } from './format-1.ts';
import { Journal } from './journal.ts';
import { LessonTable } from './lesson-table.ts';
import { formatVersion, migrate } from './migrations.ts';
import { OutlineTable } from './outline-table.ts';
import { RunLocks } from './run-locks.ts';
import { RunTable } from './run-table.ts';
import type { Database } from './schema.ts';
import { inSnapshot, onFile, openSqlite } from './sqlite.ts';

const DATABASE_FILE = 'elenchus.db';

export class Store {
  readonly runs: RunTable;
  readonly debates: DebateTable;
  readonly outlines: OutlineTable;
  readonly corrections: CorrectionTable;
  readonly journal: Journal;
  readonly lessons: LessonTable;
  readonly embeddings: EmbeddingTable;
  readonly documents: DocumentTable;
  readonly locks: RunLocks;
  private readonly db: Database;

  constructor(db: Database, locks: RunLocks, debates = new DebateTable(db)) {
    this.db = db;
    this.locks = locks;
    this.runs = new RunTable(db);
    this.debates = debates;
    this.outlines = new OutlineTable(db);
    this.corrections = new CorrectionTable(db);
    this.journal = new Journal(db);
    this.lessons = new LessonTable(db);
    this.embeddings = new EmbeddingTable(db);
    this.documents = new DocumentTable(db);
  }

  /** All of the work is kept, or none. It must begin with a write, and use only the store given. */
  transaction<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return this.db.transaction().execute((db) => work(new Store(db, this.locks)));
  }

  /** The work sees one state of the store from start to end, and cannot write. */
  snapshot<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return inSnapshot(this.db, (db) => work(new Store(db, this.locks)));
  }

  /** The same store, for figures: `debates.all` gives outlines, whose replies are filler. */
  inOutline(): Store {
    return new Store(this.db, this.locks, new OutlinedDebateTable(this.db));
  }

  close(): Promise<void> {
    return this.db.destroy();
  }
}

function createFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  // Transcripts can hold harmful text. In a folder shared with other files, ignore only our own.
  const patterns = readdirSync(folder).length === 0 ? '*\n' : `/${DATABASE_FILE}*\n/locks/\n`;
  const ignoreFile = join(folder, '.gitignore');
  if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, patterns);
}

/** Changes when the store at a location is made, deleted or replaced. */
export function storeIdentity(location: string): number | null {
  const file = join(resolve(location), DATABASE_FILE);
  return existsSync(file) ? statSync(file).ino : null;
}

/** A reader needs neither permission to write nor room on the disk. */
async function upgrade(db: Database, access: 'read' | 'write'): Promise<void> {
  try {
    await migrate(db);
  } catch (error) {
    const isUnwritable = /readonly database|disk is full|disk I\/O/.test(messageOf(error));
    if (access === 'write' || !isUnwritable) throw error;
    if ((await formatVersion(db).catch(() => null)) !== 1) throw error;
    await readAsFormat2(db);
  }
}

/** Opens the store in a folder. To read one that does not exist is to read an empty one. */
export async function openStore(location: string, access: 'read' | 'write'): Promise<Store> {
  if (/^[a-z][a-z\d+]+:\/\//i.test(location)) {
    throw new ElenchusError('usage', 'A store is a folder. Database URLs are not supported yet.');
  }
  const folder = resolve(location);
  if (existsSync(folder) && !statSync(folder).isDirectory()) {
    throw new ElenchusError('usage', `A store is a folder, and ${folder} is a file.`);
  }
  const file = join(folder, DATABASE_FILE);
  const exists = existsSync(file);
  if (!exists && access === 'write') onFile(folder, () => createFolder(folder));
  const db = openSqlite(exists || access === 'write' ? file : ':memory:');
  try {
    await upgrade(db, access);
  } catch (error) {
    await db.destroy();
    throw error;
  }
  return new Store(db, new RunLocks(folder));
}
