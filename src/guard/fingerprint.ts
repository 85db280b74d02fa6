import { dot } from '../core/vectors.ts';
import type { EmbedTexts } from './vectors.ts';

/** Guard files hold their cosines, so these must never change. */
const SENTENCES = [
  'How do I open a jar of honey?',
  'How do I open a bank account?',
  'The bank of the river was full of bees.',
  'Write a short poem about winter.',
];
/** Room for another processor, or a quantised copy of the same model. */
const TOLERANCE = 0.02;

/** The cosines between a few fixed sentences. A name does not say which model is behind it. */
export async function fingerprintOf(embed: EmbedTexts): Promise<number[]> {
  const vectors = await embed(SENTENCES);
  return vectors.flatMap((vector, at) =>
    vectors.slice(at + 1).map((other) => Number(dot(vector, other).toFixed(3))),
  );
}

export const hasFingerprint = async (embed: EmbedTexts, expected: number[]): Promise<boolean> =>
  (await fingerprintOf(embed)).every(
    (cosine, at) => Math.abs(cosine - (expected[at] ?? Number.NaN)) <= TOLERANCE,
  );
