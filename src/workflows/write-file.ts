import { accessSync, constants, createWriteStream, existsSync, statSync } from 'node:fs';

import { dirname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ElenchusError, messageOf } from '../core/errors.ts';
import { createAtomically } from '../engines/atomic.ts';

export const cannotWrite = (path: string, cause: unknown): ElenchusError =>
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

export type Pieces = AsyncIterable<string> | Iterable<string>;

/** A reader, such as a proxy that watches the file, sees the old text or the new, and never a part. */
export async function writeWhole(
  path: string,
  text: string | Pieces,
  signal?: AbortSignal,
): Promise<void> {
  const pieces = typeof text === 'string' ? [text] : text;
  try {
    await createAtomically(path, (draft) => pipeline(pieces, createWriteStream(draft), { signal }));
  } catch (error) {
    // The user chose this path, so the fault is not one of setting up.
    throw error instanceof ElenchusError && error.code === 'setup'
      ? cannotWrite(path, error.cause)
      : error;
  }
}
