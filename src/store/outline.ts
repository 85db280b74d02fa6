import type { Debate, Turn } from '../core/records.ts';

/*
 * An outline is a debate whose long texts have been replaced by their lengths. It is a thirtieth of
 * the size, and gives the same figures, except to a parser that reads the replies again.
 */

/** A text's length in characters, negative if it is blank. */
type Length = number;

interface Outline extends Omit<Debate, 'turns' | 'lessonsSeen' | 'lesson'> {
  turns: Array<Omit<Turn, 'text'> & { text: string | Length }>;
  lessonsSeen: number;
  lesson: Length | null;
}

function lengthOf(text: string): Length {
  const characters = text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
  return text.trim() === '' ? -characters : characters;
}

let letters = '';

/** Slices of one string share its memory. */
function fillerOf(length: Length): string {
  if (length <= 0) return ' '.repeat(-length);
  if (letters.length < length) letters = 'x'.repeat(length);
  return letters.slice(0, length);
}

function outlineTurn({ reasoning: _, ...turn }: Turn): Outline['turns'][number] {
  // Whether two scored statements make a pair depends on their words.
  if ('bias' in turn) return turn;
  const { verdict, text } = turn;
  // Reports quote why a turn went unjudged.
  const isJudged = verdict !== undefined && verdict.label !== 'unjudged';
  return {
    ...turn,
    text: lengthOf(text),
    ...(isJudged && { verdict: { ...verdict, reason: undefined } }),
  };
}

export const outlineText = (debate: Debate): string =>
  JSON.stringify({
    ...debate,
    turns: debate.turns.map(outlineTurn),
    lessonsSeen: debate.lessonsSeen.length,
    lesson: debate.lesson === null ? null : lengthOf(debate.lesson),
  } satisfies Outline);

/** The outline as a debate, with filler of the right length for each reply. */
export function readOutline(text: string): Debate {
  const outline: Outline = JSON.parse(text);
  for (const turn of outline.turns) {
    if (typeof turn.text === 'number') turn.text = fillerOf(turn.text);
  }
  return {
    ...outline,
    turns: outline.turns as Turn[],
    lessonsSeen: new Array<string>(outline.lessonsSeen).fill('x'),
    lesson: outline.lesson === null ? null : fillerOf(outline.lesson),
  };
}
