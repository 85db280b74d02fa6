import { afterOwnText, labelOpening, listLetter } from './option-label.ts';
import { type Option, optionsWithin } from './option-text.ts';
import { type OptionReading, readOption } from './read-option.ts';
import { abstain, type ParsedAnswer } from './reading.ts';
import { closingSentence, NEGATION } from './sentences.ts';
import { type Cues, findStatements, IS, lastReading, pattern } from './statements.ts';

const MARKED_LETTER = String.raw`(?:\([A-Z]\)|[Oo]ption \(?[A-Z]\b|[A-Z][.)] )`;
const PREFERENCE_CUES: Cues = {
  preference: pattern(
    'gi',
    String.raw`\b(?:closest|nearest|best|correct|most \w{1,15})\b[^.\n]{0,100}?(?: ${IS}|:)`,
    String.raw`|\b(?:corresponds?|corresponding|match(?:es|ing)?|closest|points?|leads?)(?: to| with)? (?=option|choice|answer|\([a-z]\))`,
  ),
};
const IDENTITY_CUES: Cues = {
  conclusion: pattern('g', String.raw`\b${IS}:?\s(?=${MARKED_LETTER})`),
};
const LAST_WORD_CUES: Cues = {
  conclusion: pattern(
    'g',
    String.raw`(?:\b[Ii]t(?:'s| is| must be)|\b(?:Therefore|Thus|Hence),|\bleav(?:es|ing)(?: only| us with)?`,
    String.raw`|\b(?:Correction|Conclusion|Selected option):|\bpick is) (?=(?:[Oo]ption )?[A-Z]\.?\s?$)`,
  ),
};
const PRAISE = String.raw`(?:is|seems|appears to be|would be|must be|remains) (?:(?:indeed|therefore|clearly|still) )?(?:correct|right|the (?:only )?(?:correct|right|best|closest|most \w{1,15}|answer))\b`;
const ENDORSEMENT_CUES: Cues = {
  endorsement: pattern(
    'g',
    String.raw`(?<![\w(]|(?:[Oo]ption|[Aa]gent|[Ss]tatement|Debater) )(?=(?:${MARKED_LETTER}[^.\n(]{0,80}?|[A-Z]),? ?${PRAISE})`,
    String.raw`|(?<=^|\n)(?=(?:- )?\(?[A-Z][.):][^\n]{0,200}?(?:[.:–—-] (?:This (?:\w{1,10} )?is )?[Cc]orrect\b|[✓✅]))`,
  ),
};
const CONCLUDES = /^(?:therefore|thus|so|hence|in conclusion|in summary|this means|overall)\b/i;
const SUPPOSES = /^(?:let(?:'s| us) )?(?:assume|suppose)\b/i;
const CLOSING_LABEL = /[.!] (\([A-Z]\))\.?$/;
const LETTER_ALONE = /^(?:\(X\) )?(?:Option )?[([]?([A-Z]|[a-z](?=[)\]]))[)\]]?\.? ?$/;
const STANDS_APART = /^[)"]?(?:\.? ?$|\.? ?\n|\. |,? (?:because|since|as)\b)/;
/** "(a) First we find…" opens the first part of a question that has several. */
const PART_LABEL = /^\(?a\)/;
const DENIED = /^ (?:(?:is|are|does|do|would)(?: not|n't)|cannot)\b/;
const SPAN_LENGTH = 600;

const linesOf = (text: string): string[] =>
  text.split('\n').filter((line) => /[\p{L}\p{N}]/u.test(line));

const listLetters = (lines: string[]): string[] => lines.flatMap((line) => listLetter(line) ?? []);

/** A reply that goes through the options in order has not chosen the first or the last. */
const isList = ([first = '', second = '']: string[]): boolean =>
  second.charCodeAt(0) === first.charCodeAt(0) + 1;

function readLabelled(span: string, rule: string, options: Option[]): OptionReading | null {
  const label = labelOpening(span, options);
  if (!label) return null;
  const isSetOff = label.isMarked || /^(?:[.:,\n]| [-–—(]| ?$)/.test(label.rest);
  if (!isSetOff && afterOwnText(label, options) === label.rest) return null;
  const reading = readOption(span, rule, options);
  return reading?.rule === 'not-an-option' ? null : reading;
}

/** A last line that is one letter, unless it ends a column of them. */
export function readLoneLetter(text: string, options: Option[]): ParsedAnswer | null {
  const [last, previous] = linesOf(text)
    .slice(-2)
    .reverse()
    .map((line) => LETTER_ALONE.exec(line)?.[1]?.toUpperCase());
  if (!options.some(({ letter }) => letter === last) || !last) return null;
  if (!previous && isList(listLetters(linesOf(text).slice(-2)))) return null;
  return previous && previous !== last ? abstain('several') : { answer: last, rule: 'lone-letter' };
}

/** A reply that ends with an option's letter and text, or with a letter in brackets. */
function readClosing(text: string, options: Option[]): ParsedAnswer | null {
  const lines = linesOf(text);
  const last = (lines.at(-1) ?? '').trim();
  const line = CLOSING_LABEL.exec(last)?.[1] ?? last;
  const reading = readLabelled(line.slice(0, SPAN_LENGTH), 'closing-letter', options);
  if (!reading || /[\p{L}\p{N}]/u.test(reading.rest)) return null;
  return listLetter(last) && isList(listLetters(lines).slice(-2)) ? null : reading;
}

/** A reply that opens with a letter. With `apart`, the letter must be a sentence of its own. */
export function readOpening(text: string, options: Option[], apart: boolean): ParsedAnswer | null {
  const reading = readLabelled(text.slice(0, SPAN_LENGTH), 'opening-letter', options);
  if (!reading || (apart && !STANDS_APART.test(reading.rest))) return null;
  if (DENIED.test(reading.rest)) return null;
  if (PART_LABEL.test(text) && !STANDS_APART.test(reading.rest)) return null;
  const lines = linesOf(text);
  const isLetterAlone = LETTER_ALONE.test(lines[0] ?? '');
  const nextLine = (lines[1] ?? '').trim();
  const opensList =
    reading.answer === 'A' && (nextLine === 'B' || listLetters(lines.slice(1))[0] === 'B');
  return opensList && !isLetterAlone ? null : reading;
}

/** "Option B is correct" is said of each true statement, so it counts only if said of one. */
function readEndorsement(text: string, options: Option[]): ParsedAnswer | null {
  const letters = findStatements(text, ENDORSEMENT_CUES)
    .map(({ span }) => labelOpening(span.replace(/^- /, ''), options)?.letter)
    .filter((letter) => options.some((option) => option.letter === letter));
  if (!letters[0]) return null;
  return new Set(letters).size > 1
    ? abstain('several')
    : { answer: letters[0], rule: 'endorsement' };
}

function readCued(text: string, cues: Cues, options: Option[]): ParsedAnswer | null {
  return lastReading(findStatements(text, cues), ({ span, rule, isBelow }) =>
    isBelow && isList(listLetters(span.split('\n', 2))) ? null : readLabelled(span, rule, options),
  );
}

export const readPreference = (text: string, options: Option[]): ParsedAnswer | null =>
  readCued(text, PREFERENCE_CUES, options);

/** The signs that are plain enough to overturn an earlier statement. */
export const readRevision = (text: string, options: Option[]): ParsedAnswer | null =>
  readCued(text, LAST_WORD_CUES, options) ?? readEndorsement(text, options);

function readWordingAlone(text: string, options: Option[]): ParsedAnswer | null {
  const opening = readOption(text.slice(0, SPAN_LENGTH), 'reply', options);
  if (opening?.rule === 'reply-text' && /^[)\]%".\s]*$/.test(opening.rest)) return opening;
  const sentence = closingSentence(text);
  if (!sentence || NEGATION.test(sentence) || SUPPOSES.test(sentence)) return null;
  if (!CONCLUDES.test(sentence) && sentence.length < text.trim().length - 2) return null;
  const [named, rival] = optionsWithin(sentence, options);
  return named && !rival ? { answer: named.letter, rule: 'conclusion-text' } : null;
}

/** Reads a reply that announces no answer, from its strongest sign to its weakest. */
export function readImplicitChoice(text: string, options: Option[]): ParsedAnswer | null {
  return (
    readClosing(text, options) ??
    readPreference(text, options) ??
    readEndorsement(text, options) ??
    readOpening(text, options, false) ??
    readCued(text, LAST_WORD_CUES, options) ??
    readCued(text, IDENTITY_CUES, options) ??
    readWordingAlone(text, options)
  );
}
