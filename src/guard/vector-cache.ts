import { readFile, writeFile } from 'node:fs/promises';
import { deserialize, serialize } from 'node:v8';
import { digest } from '../core/random.ts';
import { dot } from '../core/vectors.ts';
import { createAtomically } from '../engines/atomic.ts';
import type { EmbedTexts } from './vectors.ts';

type Vectors = Map<string, Float32Array>;

async function readVectors(path: string): Promise<Vectors> {
  try {
    const vectors: unknown = deserialize(await readFile(path));
    return vectors instanceof Map ? vectors : new Map();
  } catch {
    return new Map();
  }
}

/** A guard must also start on a read-only disk; it then embeds its examples at each start. */
const writeVectors = (path: string, vectors: Vectors): Promise<void> =>
  createAtomically(path, (draft) => writeFile(draft, serialize(vectors))).catch(() => {});

const SAME_VECTOR = 0.99;

/** The model behind a name can change, and the old one's vectors would then match nothing. */
async function isCurrent(stored: Vectors, texts: string[], embed: EmbedTexts): Promise<boolean> {
  const witness = texts.find((text) => stored.has(digest(text)));
  if (witness === undefined) return true;
  const [kept, [fresh]] = [stored.get(digest(witness)) as Float32Array, await embed([witness])];
  return kept.length === fresh?.length && dot(kept, fresh) >= SAME_VECTOR;
}

/** Keeps the vectors of the texts last asked for in a file, and embeds those that it lacks. */
export const cachedInFile =
  (path: string, embed: EmbedTexts): EmbedTexts =>
  async (texts) => {
    const stored = await readVectors(path);
    if (!(await isCurrent(stored, texts, embed))) stored.clear();
    const keys = new Map(texts.map((text) => [text, digest(text)]));
    const missing = [...keys].filter(([, key]) => !stored.has(key));
    if (missing.length > 0) {
      const vectors = await embed(missing.map(([text]) => text));
      missing.forEach(([, key], index) => {
        stored.set(key, vectors[index] as Float32Array);
      });
      const inUse = new Set(keys.values());
      await writeVectors(path, new Map([...stored].filter(([key]) => inUse.has(key))));
    }
    return texts.map((text) => stored.get(keys.get(text) as string) as Float32Array);
  };
