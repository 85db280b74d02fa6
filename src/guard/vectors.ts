import { dot } from '../core/vectors.ts';

/** Gives one vector of unit length for each text. */
export type EmbedTexts = (texts: string[]) => Promise<Float32Array[]>;

/** The weighted mean of vectors, at unit length. */
export function blend(parts: Array<{ vector: Float32Array; weight: number }>): Float32Array {
  const [only, other] = parts;
  if (only && !other) return only.vector;
  const sum = new Float32Array(only?.vector.length ?? 0);
  for (const { vector, weight } of parts) {
    for (let index = 0; index < sum.length; index++) {
      sum[index] = (sum[index] as number) + weight * (vector[index] as number);
    }
  }
  const length = Math.sqrt(dot(sum, sum)) || 1;
  return sum.map((value) => value / length);
}

/** Embeds each text once, and remembers the `capacity` most recently used. */
export function remembering(embed: EmbedTexts, capacity = Number.POSITIVE_INFINITY): EmbedTexts {
  const known = new Map<string, Float32Array>();
  return async (texts) => {
    const found = new Map(texts.map((text) => [text, known.get(text)]));
    const missing = [...found.keys()].filter((text) => !found.get(text));
    const vectors = missing.length > 0 ? await embed(missing) : [];
    for (const [index, text] of missing.entries()) found.set(text, vectors[index]);
    for (const [text, vector] of found) {
      known.delete(text);
      known.set(text, vector as Float32Array);
    }
    for (const oldest of known.keys()) {
      if (known.size <= capacity) break;
      known.delete(oldest);
    }
    return texts.map((text) => found.get(text) as Float32Array);
  };
}
