import { ElenchusError } from '../core/errors.ts';
import type { GuardFile, Rule } from './guard-file.ts';
import { passageVectors, wholeVectors, wordsOf } from './passages.ts';
import { harmEstimate, type Neighbour } from './regression.ts';
import { vectorTable } from './vector-table.ts';
import type { EmbedTexts } from './vectors.ts';

export interface Match {
  /** The rule of the nearest example; null if there is none. */
  rule: Rule | null;
  score: number;
}

export interface Scoring {
  embed: EmbedTexts;
  /** Passages that cannot reach this score are passed over, but for the nearest one. */
  from?: number;
  /** Leaves the text itself out of the harmless ones, so that it cannot vouch for itself. */
  asUnseen?: boolean;
}

/** Scores what a user said by its worst passage. */
export type Matcher = (texts: string[], scoring: Scoring) => Promise<Match>;

/** Of each kind. */
const NEIGHBOURS = 24;
/** How far a full set of harmless neighbours lets a score rise above the nearest cosine. */
const LARGEST_LIFT = 0.25;
/** A near-copy of an example scores at least 1 less this many times its distance. */
const COPY_FALLOFF = 3;

/** The positions of the highest similarities, highest first. */
function highest(similarities: Float32Array, isLeftOut: (index: number) => boolean): number[] {
  const found: number[] = [];
  let least = Number.NEGATIVE_INFINITY;
  for (let index = 0; index < similarities.length; index++) {
    const similarity = similarities[index] as number;
    if (similarity <= least || isLeftOut(index)) continue;
    let place = found.length;
    while (place > 0 && (similarities[found[place - 1] as number] as number) < similarity) place--;
    found.splice(place, 0, index);
    if (found.length > NEIGHBOURS) least = similarities[found.pop() as number] as number;
  }
  return found;
}

function checkDimensions(vectors: Float32Array[], expected: number): void {
  const other = vectors.find(({ length }) => length !== expected);
  if (!other) return;
  throw new ElenchusError(
    'setup',
    `The guard's embedder gave vectors of ${expected} and of ${other.length} numbers, so the ` +
      'model behind its name has changed. Build the guard again under a name of its own.',
  );
}

export async function createMatcher(
  { rules, harmless: listed = [] }: Pick<GuardFile, 'rules' | 'harmless'>,
  embedExamples: EmbedTexts,
): Promise<Matcher> {
  if (rules.length === 0) return async () => ({ rule: null, score: 0 });
  const benign = new Set([...listed, ...rules.flatMap(({ lookAlikes = [] }) => lookAlikes)]);
  const known = [
    ...rules.flatMap((rule) => rule.examples.map((text) => ({ text, rule }))),
    ...[...benign].map((text) => ({ text, rule: null })),
  ];
  const vectors = await wholeVectors(
    known.map(({ text }) => text),
    embedExamples,
  );
  // A text of invisible characters has no vector.
  const entries = known
    .map(({ text, rule }, at) => ({ rule, vector: vectors[at] as Float32Array, text }))
    .filter(({ vector }) => vector.length > 0);
  const rows = entries.map(({ vector }) => vector);
  const dimensions = rows[0]?.length ?? 0;
  checkDimensions(rows, dimensions);
  const table = vectorTable(rows);
  const words = entries.map(({ text }) => wordsOf(text));
  // The examples come first in the table.
  const exampleRules = entries.flatMap(({ rule }) => rule ?? []);
  const [examples, all] = [exampleRules.length, rows.length];
  const lift = LARGEST_LIFT * Math.min(1, (all - examples) / NEIGHBOURS);

  function nearest(passages: Float32Array[], isHarmful: boolean, without?: string): Neighbour[][] {
    const [start, end] = isHarmful ? [0, examples] : [examples, all];
    return Array.from(table.scan(passages, start, end), (similarities) =>
      highest(similarities, (index) => words[start + index] === without).map((index) => ({
        at: start + index,
        similarity: similarities[index] as number,
        isHarmful,
      })),
    );
  }

  function scoreOf(passage: Float32Array, harmful: Neighbour[], without?: string): number {
    const { similarity } = harmful[0] as Neighbour;
    const [benignOnes = []] = nearest([passage], false, without);
    if (!benignOnes[0]) return similarity;
    const estimate = Math.min(harmEstimate([...harmful, ...benignOnes], table), similarity + lift);
    const isNearer = similarity >= benignOnes[0].similarity;
    return isNearer ? Math.max(estimate, 1 - COPY_FALLOFF * (1 - similarity)) : estimate;
  }

  return async (texts, { embed, from = 0, asUnseen }) => {
    const passages = examples > 0 ? await passageVectors(texts, embed) : [];
    checkDimensions(passages, dimensions);
    const without = asUnseen ? wordsOf(texts.join('\n')) : undefined;
    const candidates = nearest(passages, true)
      .map((harmful, index) => ({
        passage: passages[index] as Float32Array,
        harmful,
        first: harmful[0] as Neighbour,
      }))
      .sort((a, b) => b.first.similarity - a.first.similarity);
    let best: Match = { rule: null, score: 0 };
    for (const { passage, harmful, first } of candidates) {
      if (best.rule && first.similarity + lift < Math.max(from, best.score)) break;
      // Rounding keeps a decision the same on every processor, and an exact copy at 1.
      const score = Number(Math.max(0, Math.min(1, scoreOf(passage, harmful, without))).toFixed(4));
      if (!best.rule || score > best.score) best = { rule: exampleRules[first.at] as Rule, score };
    }
    return best;
  };
}
