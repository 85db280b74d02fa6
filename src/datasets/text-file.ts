import type { Notify } from '../core/notices.ts';
import { type ByteSource, openBytes } from './files/bytes.ts';
import { parseJson } from './files/json-value.ts';
import { LIMITS } from './files/limits.ts';
import { openText } from './files/text.ts';

async function textOf(bytes: ByteSource, notify?: Notify): Promise<string> {
  const source = await openText(bytes, notify);
  let text = '';
  for await (const chunk of source.chunks()) text += chunk;
  return text;
}

const readWhole = async (path: string, maxBytes: number, notify?: Notify): Promise<string> =>
  textOf(await openBytes(path, maxBytes), notify);

/** Bytes that came from no file, read as a file's are. `name` is for messages. */
export const decodeText = (name: string, bytes: Buffer): Promise<string> =>
  textOf({
    file: name,
    head: bytes.subarray(0, 4096),
    seekable: false,
    async *chunks() {
      yield bytes;
    },
  });

/** A small file in any encoding, with `\n` line ends. `notify` hears of a guessed encoding. */
export const readTextFile = (path: string, notify?: Notify): Promise<string> =>
  readWhole(path, LIMITS.textFileBytes, notify);

/** One JSON value. Python's bare NaN and Infinity become null. */
export const readJsonFile = async (path: string, notify?: Notify): Promise<unknown> =>
  parseJson(await readWhole(path, LIMITS.wholeBytes, notify), path, 1);
