import { randomBytes } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { ElenchusError } from '../core/errors.ts';

/**
 * Has `make` create a file or folder under a private name, then renames it to `target`.
 * A kill leaves no half-made target, and two processes at once both end with a whole one.
 */
export async function createAtomically(
  target: string,
  make: (draft: string) => Promise<void>,
): Promise<void> {
  const prefix = `${basename(target)}.partial-${hostname()}-`;
  const folder = dirname(target);
  const draft = join(folder, `${prefix}${process.pid}-${randomBytes(4).toString('hex')}`);
  try {
    await mkdir(folder, { recursive: true });
    await removeAbandonedDrafts(folder, prefix);
    await make(draft);
    await rename(draft, target).catch((error: unknown) => {
      // A folder cannot replace a folder: another process finished first.
      if (!isFolder(draft) || !isFolder(target)) throw error;
    });
  } catch (error) {
    if (!isFileError(error)) throw error;
    throw new ElenchusError('setup', `Cannot write ${target}: ${error.message}`, { cause: error });
  } finally {
    await rm(draft, { recursive: true, force: true }).catch(() => {});
  }
}

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export const isFileError = (error: unknown): error is NodeJS.ErrnoException =>
  error instanceof Error && 'syscall' in error;

async function removeAbandonedDrafts(folder: string, prefix: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (name.startsWith(prefix) && !isRunning(Number.parseInt(name.slice(prefix.length), 10))) {
      await rm(join(folder, name), { recursive: true, force: true });
    }
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
