import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { digest } from '../core/random.ts';
import type { Locks, Release } from './backend.ts';
import { inUse, thisProcess } from './lock-holder.ts';
import { onFile } from './sqlite.ts';

/** Long enough to outlast another process that is only asking whether the lock is held. */
const PATIENCE_MS = 300;

/**
 * One lock for each run name. It is SQLite's lock on an empty file, so the system releases it when
 * its process dies, however it dies, and nothing is left to go stale.
 */
export class RunLocks implements Locks {
  readonly lost = new AbortController().signal;
  private readonly folder: string;

  constructor(storeFolder: string) {
    this.folder = join(storeFolder, 'locks');
  }

  async acquire(run: string): Promise<Release> {
    const file = this.fileOf(run);
    onFile(file, () => mkdirSync(this.folder, { recursive: true }));
    const release = tryLock(file, 'begin exclusive', PATIENCE_MS);
    if (!release) {
      const named = existsSync(`${file}.owner`) && readFileSync(`${file}.owner`, 'utf8');
      throw inUse(run, named || undefined);
    }
    try {
      onFile(file, () => writeFileSync(`${file}.owner`, thisProcess()));
    } catch (error) {
      release();
      throw error;
    }
    return async () => release();
  }

  async isHeld(run: string): Promise<boolean> {
    const file = this.fileOf(run);
    if (!existsSync(file)) return false;
    const release = tryLock(file, 'begin; select count(*) from sqlite_master', 0);
    release?.();
    return release === null;
  }

  private fileOf(run: string): string {
    return join(this.folder, digest(run).slice(0, 24));
  }
}

function tryLock(file: string, begin: string, patienceMs: number): (() => void) | null {
  return onFile(file, () => {
    const connection = new Libsql(file);
    try {
      connection.exec(`pragma busy_timeout = ${patienceMs}; pragma journal_mode = off; ${begin}`);
    } catch (error) {
      connection.close();
      if ((error as { code?: string }).code === 'SQLITE_BUSY') return null;
      throw error;
    }
    return () => {
      connection.exec('rollback');
      connection.close();
    };
  });
}
