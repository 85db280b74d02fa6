import { estimateTokens } from '../core/text.ts';
import { dot } from '../core/vectors.ts';
import { cutToBudget, negationCount, normalisedLesson } from './lesson-text.ts';

/** The cosine from which two lessons count as one. */
const MERGE_SIMILARITY = 0.95;
const NEAREST_LESSONS = 5;

/** The position of the lessons that a run starts with. */
export const BEFORE_FIRST_ITEM = Number.NEGATIVE_INFINITY;

export interface Learning {
  text: string;
  /** The position of the item that taught it. */
  position: number;
  vector?: Float32Array | undefined;
  /** A disabled lesson is never shown, and absorbs repeats so that it does not come back. */
  enabled?: boolean;
}

interface Entry extends Learning {
  order: number;
  /** With the line break that follows it in a prompt. */
  tokens: number;
}

/**
 * A run's lessons. It answers as of any position, so what an item sees depends on the order of the
 * items alone, and never on which calls happened to finish first.
 */
export class LessonBook {
  private readonly budget: number;
  private readonly entries: Entry[] = [];
  private readonly byNormalisedText = new Map<string, Entry>();
  /** Each time a lesson was taught, new or again, oldest first. */
  private readonly teachings: Array<{ position: number; entry: Entry }> = [];

  constructor(budget: number) {
    this.budget = budget;
  }

  /** Learns in the order of positions. Gives the text kept: an older lesson's, after a merge. */
  learn(learning: Learning): string {
    const key = normalisedLesson(learning.text);
    let entry = this.byNormalisedText.get(key) ?? this.nearlyEqual(learning);
    if (!entry) {
      const tokens = estimateTokens(`${learning.text}\n`);
      entry = { ...learning, order: this.entries.length, tokens };
      this.entries.push(entry);
    }
    this.byNormalisedText.set(key, entry);
    if (entry.enabled !== false) this.teachings.push({ position: learning.position, entry });
    return entry.text;
  }

  /** The most recently taught lessons that fit the budget, oldest first for a stable prefix. */
  latest(asOf: number): string[] {
    const chosen = this.fitting(this.newestFirst(asOf)).sort((a, b) => a.order - b.order);
    return this.texts(chosen);
  }

  /** The lessons nearest in meaning to a prompt that fit the budget, nearest first. */
  nearest(asOf: number, query: Float32Array): string[] {
    const ranked = this.entries
      .filter(({ position, enabled }) => position <= asOf && enabled !== false)
      .map((entry) => ({ entry, score: entry.vector ? dot(entry.vector, query) : -1 }))
      .sort((a, b) => b.score - a.score)
      .slice(0, NEAREST_LESSONS);
    return this.texts(this.fitting(ranked.map(({ entry }) => entry)));
  }

  /** The enabled lessons, each once, oldest first. */
  all(): string[] {
    return this.entries.filter(({ enabled }) => enabled !== false).map(({ text }) => text);
  }

  isEnabled(text: string): boolean {
    return this.byNormalisedText.get(normalisedLesson(text))?.enabled !== false;
  }

  hasAny(asOf: number): boolean {
    return (this.teachings[0]?.position ?? Number.POSITIVE_INFINITY) <= asOf;
  }

  private nearlyEqual({ text, vector }: Learning): Entry | undefined {
    if (!vector) return undefined;
    return this.entries.find(
      (entry) =>
        entry.vector !== undefined &&
        dot(entry.vector, vector) >= MERGE_SIMILARITY &&
        negationCount(entry.text) === negationCount(text),
    );
  }

  private *newestFirst(asOf: number): Generator<Entry> {
    const given = new Set<Entry>();
    for (let index = this.teachings.length - 1; index >= 0; index--) {
      const teaching = this.teachings[index];
      if (!teaching || teaching.position > asOf || given.has(teaching.entry)) continue;
      given.add(teaching.entry);
      yield teaching.entry;
    }
  }

  /** The first always goes in, and is cut if it alone is over the budget. */
  private fitting(ranked: Iterable<Entry>): Entry[] {
    const chosen: Entry[] = [];
    let spent = 0;
    for (const entry of ranked) {
      spent += entry.tokens;
      if (spent > this.budget && chosen.length > 0) break;
      chosen.push(entry);
    }
    return chosen;
  }

  private texts(entries: Entry[]): string[] {
    return entries.map(({ text, tokens }) =>
      tokens > this.budget ? cutToBudget(text, this.budget) : text,
    );
  }
}
