import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ElenchusError, messageOf } from '../core/errors.ts';
import type { Access, Backend, Locks } from './backend.ts';
import { readAsFormat2 } from './format-1.ts';
import { formatVersion, migrate } from './migrations.ts';
import { RunLocks } from './run-locks.ts';
import type { Database } from './schema.ts';
import { sharedInFolder } from './shared-documents.ts';
import { inSnapshot, onFile, openSqlite } from './sqlite.ts';

const DATABASE_FILE = 'elenchus.db';

function createFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  // Transcripts can hold harmful text. In a folder shared with other files, ignore only our own.
  const patterns = readdirSync(folder).length === 0 ? '*\n' : `/${DATABASE_FILE}*\n/locks/\n`;
  const ignoreFile = join(folder, '.gitignore');
  if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, patterns);
}

const identityOf = (file: string): number | null => (existsSync(file) ? statSync(file).ino : null);

/** A reader needs neither permission to write nor room on the disk. */
async function upgrade(db: Database, access: Access): Promise<void> {
  try {
    await migrate(db);
  } catch (error) {
    const isUnwritable = /readonly database|disk is full|disk I\/O/.test(messageOf(error));
    if (access === 'write' || !isUnwritable) throw error;
    if ((await formatVersion(db).catch(() => null)) !== 1) throw error;
    await readAsFormat2(db);
  }
}

type Opened = Omit<Backend, 'isReplaced'>;

async function openFile(file: string, access: Access, locks: Locks): Promise<Opened> {
  const db = openSqlite(file);
  try {
    await upgrade(db, access);
  } catch (error) {
    await db.destroy();
    throw error;
  }
  return {
    db,
    locks,
    shared: sharedInFolder(db),
    transaction: (work) => db.transaction().execute(work),
    snapshot: (work) => inSnapshot(db, work),
    close: () => db.destroy(),
  };
}

/** Stands in for a store that does not exist. */
export const emptyBackend = (locks: Locks): Promise<Opened> => openFile(':memory:', 'read', locks);

export async function openFolder(location: string, access: Access): Promise<Backend> {
  const folder = resolve(location);
  if (existsSync(folder) && !statSync(folder).isDirectory()) {
    throw new ElenchusError('usage', `A store is a folder, and ${folder} is a file.`);
  }
  const file = join(folder, DATABASE_FILE);
  const locks = new RunLocks(folder);
  const before = identityOf(file);
  if (before === null && access === 'read') {
    return { ...(await emptyBackend(locks)), isReplaced: async () => existsSync(file) };
  }
  if (before === null) onFile(folder, () => createFolder(folder));
  const opened = await openFile(file, access, locks);
  const identity = before ?? identityOf(file);
  return { ...opened, isReplaced: async () => identityOf(file) !== identity };
}
