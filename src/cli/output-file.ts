import { createWriteStream, existsSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { isFileError } from '../engines/atomic.ts';
import { cannotWrite, type Pieces, writeWhole } from '../workflows/write-file.ts';
import { isStdout } from './flags.ts';

async function writeStdout(pieces: Pieces, signal: AbortSignal): Promise<void> {
  try {
    await pipeline(pieces, process.stdout, { end: false, signal });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

/** Streams text to stdout or to a file. An earlier file is replaced only by a whole new one. */
export async function writeOutput(
  pieces: Pieces,
  file: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  if (isStdout(file)) return writeStdout(pieces, signal);
  if (!existsSync(file) || statSync(file).isFile()) return writeWhole(file, pieces, signal);
  // A device or a pipe has to be written in place.
  await pipeline(pieces, createWriteStream(file), { signal }).catch((error: unknown) => {
    throw isFileError(error) ? cannotWrite(file, error) : error;
  });
}
