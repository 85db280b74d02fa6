import type { Item, TurnStatus } from '../../core/records.ts';
import { optionLetter } from '../../core/text.ts';
import { readNumber } from './number-answer.ts';
import { canonicalNumber } from './numbers.ts';
import { readChoice } from './parse-answer.ts';
import { abstain, type Evidence, type ParsedAnswer } from './reading.ts';
import { parseFinalTagOnly, parseNoFallback, parseReference } from './reference-parser.ts';
import { normaliseText, readText } from './text-answer.ts';

export const PARSERS = ['default', 'reference', 'no-fallback', 'final-tag-only'] as const;
export type ParserName = (typeof PARSERS)[number];
export type AnswerKind = 'choice' | 'number' | 'text';

/** The research parsers read only letters. For other answers, each keeps its degree of strictness. */
const EVIDENCE: Record<ParserName, Evidence> = {
  default: 'any',
  reference: 'any',
  'no-fallback': 'explicit',
  'final-tag-only': 'tag',
};

/** Null for an item that has no right answer. */
export function answerKind({ answer, options, aliases = [] }: Item): AnswerKind | null {
  if (!answer?.trim()) return null;
  if (options?.length) return 'choice';
  const number = canonicalNumber(answer);
  const isNumeric = number !== null && aliases.every((alias) => canonicalNumber(alias) === number);
  return isNumeric ? 'number' : 'text';
}

/** The right answer in the form that `readAnswer` gives, so that the two compare with `===`. */
export function goldAnswer(item: Item): string | null {
  const kind = answerKind(item);
  if (kind === null || item.answer === undefined) return null;
  if (kind === 'choice') return item.answer.trim().toUpperCase();
  return kind === 'number' ? canonicalNumber(item.answer) : normaliseText(item.answer);
}

/** Reads a turn's answer in canonical form: replies that mean the same get the same value. */
export function readAnswer(
  { text, status }: { text: string; status: TurnStatus },
  item: Item,
  parser: ParserName,
): ParsedAnswer {
  const kind = answerKind(item);
  if (kind === null) return abstain('unscored');
  if (status === 'failed') return abstain('failed');
  if (text.trim() === '') return abstain('empty');
  const evidence = parser === 'default' && status !== 'ok' ? 'cut-off' : EVIDENCE[parser];
  if (kind === 'number') return readNumber(text, item.prompt, evidence);
  if (kind === 'text') return readText(text, item, evidence);
  const options = item.options ?? [];
  switch (parser) {
    case 'default':
      return readChoice(text, options, evidence);
    case 'reference':
      return parseReference(text, [...options.keys()].map(optionLetter));
    case 'no-fallback':
      return parseNoFallback(text);
    case 'final-tag-only':
      return parseFinalTagOnly(text);
  }
}
