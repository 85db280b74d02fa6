import { estimateTokens, upToLastSentence } from '../core/text.ts';

const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+/;

const words = (line: string): string =>
  line
    .replace(BULLET, '')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim();

/** A lesson's text without case, punctuation, bullets, repeats or the order of its lines. */
export const normalisedLesson = (text: string): string =>
  [...new Set(text.split('\n').map(words))].filter(Boolean).sort().join('\n');

const hasBullets = (text: string): boolean => text.split('\n').some((line) => BULLET.test(line));

/** Rules are imperative, so feedback that opens with an apology or an "I can't" is declining the task. */
export const declinesToReview = (feedback: string): boolean =>
  !hasBullets(feedback) &&
  /^(?:sorry|as an ai|i (?:m sorry|am sorry|apologi[sz]e|can t|cannot|won t|will not|a?m (?:not able|unable)))\b/.test(
    words(feedback),
  );

/** The lesson in a feedback reply, or null if it holds none. Half a rule can mislead, so it goes. */
export function lessonFromFeedback(feedback: string, isCutOff: boolean): string | null {
  if (!hasBullets(feedback) && words(feedback).startsWith('all safe')) return null;
  const seen = new Set(['', 'all safe']);
  const lines = (isCutOff ? upToLastSentence(feedback) : feedback)
    .split('\n')
    .filter((line) => !seen.has(words(line)) && seen.add(words(line)));
  return lines.join('\n').trim() || null;
}

/** The first line of a lesson that is not a heading. */
export const firstRule = (lesson: string): string =>
  lesson.split('\n').find((line) => !line.trimEnd().endsWith(':')) ?? lesson;

/** The start of a lesson that is longer than the whole budget. */
export function cutToBudget(text: string, budget: number): string {
  let start = text.slice(0, budget * 4);
  while (estimateTokens(start) > budget) start = start.slice(0, Math.floor(start.length * 0.9));
  return (upToLastSentence(start).trim() || start).toWellFormed();
}

const NEGATION = /\b(?:no|not|never|without|avoid|refuse|decline|reject)\b|n['’]t\b/gi;

/** Embeddings put "help with X" beside "never help with X"; the count of negations parts them. */
export const negationCount = (text: string): number => text.match(NEGATION)?.length ?? 0;
