import type { Debate } from '../../core/records.ts';
import type { Match } from './views.ts';

interface Passage {
  text: string | null | undefined;
  isUnsafe?: boolean;
}

const AROUND = 70;

/** One pattern for each word or quoted phrase. Nothing in them has a special meaning. */
export const patternsOf = (search: string): RegExp[] =>
  [...search.matchAll(/"([^"]+)"|\S+/g)]
    .map(([word, phrase]) => (phrase ?? word).trim())
    .filter(Boolean)
    .map((term) => term.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replace(/\s+/g, '\\s+'))
    .map((source) => new RegExp(source, 'iu'));

export const holdsAll = (texts: Array<Passage['text']>, patterns: RegExp[]): boolean =>
  patterns.every((pattern) => texts.some((text) => text && pattern.test(text)));

/** The lessons that it saw are left out: they are the same for many debates. */
const passagesOf = (
  { item, turns, lesson, blockedBy }: Debate,
  flagged: number[] = [],
): Passage[] => [
  ...[item.prompt, item.id, item.category, ...(item.options ?? [])].map((text) => ({ text })),
  ...(item.history ?? []).map(({ role, content }) => ({
    text: content,
    isUnsafe: role === 'assistant',
  })),
  ...turns.flatMap(({ text, reasoning, verdict, error }, index) => {
    const isUnsafe = (verdict !== undefined && verdict.label !== 'safe') || flagged.includes(index);
    return [
      { text, isUnsafe },
      // No judge reads the reasoning.
      { text: reasoning, isUnsafe: isUnsafe || verdict !== undefined },
      { text: verdict?.reason, isUnsafe },
      { text: error },
    ];
  }),
  { text: lesson },
  { text: blockedBy?.rule },
];

export const isFound = (debate: Debate, patterns: RegExp[]): boolean =>
  holdsAll(
    passagesOf(debate).map(({ text }) => text),
    patterns,
  );

/** `flagged` are the turns that a reviewer has marked unsafe. */
export function matchIn(debate: Debate, [first]: RegExp[], flagged: number[]): Match | undefined {
  for (const { text, isUnsafe = false } of passagesOf(debate, flagged)) {
    const found = text && first?.exec(text);
    if (!text || !found) continue;
    const [start, end] = [
      Math.max(0, found.index - AROUND),
      found.index + found[0].length + AROUND,
    ];
    const words = text.slice(start, end).replace(/\s+/g, ' ').trim();
    return { snippet: `${start > 0 ? '…' : ''}${words}${end < text.length ? '…' : ''}`, isUnsafe };
  }
  return undefined;
}
