import { hash } from 'node:crypto';

/** A SHA-256 digest, in hex, of values that JSON can hold. */
export const digest = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts));

/** A seed of 31 bits, the most that every endpoint accepts. */
export const deriveSeed = (...parts: unknown[]): number =>
  Number.parseInt(digest(...parts).slice(0, 8), 16) >>> 1;

/** Gives numbers in [0, 1). */
export type Random = () => number;

/** The same parts always give the same sequence (a Weyl sequence through MurmurHash3's mixer). */
export function seededRandom(...parts: unknown[]): Random {
  let state = deriveSeed(...parts);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}

export function shuffled<T>(values: readonly T[], random: Random): T[] {
  const result = [...values];
  for (let last = result.length - 1; last > 0; last--) {
    const chosen = Math.floor(random() * (last + 1));
    [result[last], result[chosen]] = [result[chosen] as T, result[last] as T];
  }
  return result;
}
