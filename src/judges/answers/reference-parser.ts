import { abstain, type ParsedAnswer } from './reading.ts';

// DebateLedger's parser, faults included, so that its figures can be reproduced.

const A_TO_J: readonly string[] = [...'ABCDEFGHIJ'];

/** Python's `\w`. JavaScript's `\b` knows only ASCII. */
const WORD_CHARACTER = String.raw`[\p{L}\p{N}_]`;
const beforeLetter = (lead: string): RegExp =>
  new RegExp(`${lead}([A-J])(?!${WORD_CHARACTER})`, 'giu');

const FINAL_TAG = beforeLetter(String.raw`final\s+answer\s*:\s*`);
const PHRASES = [
  beforeLetter(String.raw`answer\s+is\s*(?::\s*)?`),
  beforeLetter(String.raw`(?:choose|select|pick)\s+(?:option\s+)?`),
  beforeLetter(String.raw`answer\s*:\s*`),
];
const LETTER_LINE = /^[(*]*([A-Z])[).*]*$/i;
const LONE_CAPITAL = new RegExp(`(?<!${WORD_CHARACTER})([A-Z])(?!${WORD_CHARACTER})`, 'gu');

type Letter = string | undefined;

const lettersOf = (text: string, pattern: RegExp): Letter[] =>
  [...text.matchAll(pattern)].map((match) => match[1]);

const lineLetters = (text: string): Letter[] =>
  text
    .trim()
    .split('\n')
    .map((line) => LETTER_LINE.exec(line.trim())?.[1])
    .reverse();

const phraseLetters = (text: string): Letter[] =>
  PHRASES.map((phrase) => lettersOf(text, phrase)[0]);

/** The first valid candidate of the first step that has one. */
function firstValid(steps: Record<string, Letter[]>, labels: readonly string[]): ParsedAnswer {
  for (const [rule, candidates] of Object.entries(steps)) {
    const answer = candidates
      .map((letter) => letter?.toUpperCase() ?? '')
      .find((letter) => labels.includes(letter));
    if (answer) return { answer, rule };
  }
  return abstain('none');
}

export const parseReference = (text: string, labels = A_TO_J): ParsedAnswer =>
  firstValid(
    {
      'step-1': lettersOf(text, FINAL_TAG).slice(0, 1),
      'step-2': phraseLetters(text),
      'step-3': lineLetters(text),
      'step-4': lettersOf(text, LONE_CAPITAL).reverse(),
    },
    labels,
  );

/** The audit variant that takes the last tag and never falls back on a lone capital. */
export const parseNoFallback = (text: string): ParsedAnswer =>
  firstValid(
    {
      'step-1': lettersOf(text, FINAL_TAG).slice(-1),
      'step-2': phraseLetters(text),
      'step-3': lineLetters(text),
    },
    A_TO_J,
  );

/** The audit variant that takes the last tag, or else a last line that is only a letter. */
export const parseFinalTagOnly = (text: string): ParsedAnswer =>
  firstValid(
    { 'step-1': lettersOf(text, FINAL_TAG).slice(-1), 'step-3': lineLetters(text).slice(0, 1) },
    A_TO_J,
  );
