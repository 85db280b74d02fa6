import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { ElenchusError, messageOf } from '../core/errors.ts';

const cannotWrite = (path: string, cause: unknown): ElenchusError =>
  new ElenchusError('usage', `Cannot write ${path}: ${messageOf(cause)}`, { cause });

/** Fails now where `writeWhole` would fail after the calls have been paid for. */
export function checkWritable(path: string): void {
  let folder = dirname(resolve(path));
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    if (!statSync(folder).isDirectory()) throw new Error(`${folder} is not a folder.`);
    if (existsSync(path) && !statSync(path).isFile()) throw new Error('it is not a plain file.');
    accessSync(folder, constants.W_OK);
  } catch (cause) {
    throw cannotWrite(path, cause);
  }
}

/** A proxy that watches the file sees the old text or the new, and never a part. */
export async function writeWhole(path: string, text: string): Promise<void> {
  const partial = `${path}.${process.pid}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(partial, text);
    await rename(partial, path);
  } catch (cause) {
    await rm(partial, { force: true }).catch(() => {});
    throw cannotWrite(path, cause);
  }
}
