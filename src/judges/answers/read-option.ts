import { afterOwnText, type Label, labelOpening } from './option-label.ts';
import { type Option, optionsOfNumber, optionsOpening } from './option-text.ts';
import { abstain, type ParsedAnswer } from './reading.ts';
import { COMMENT_START, firstSentence } from './sentences.ts';

/** A reading, and the text that follows the words it was read from. */
export interface OptionReading extends ParsedAnswer {
  rest: string;
}

const NO_OPTION =
  /^[([]?(?:none\b|neither\b|all of\b|n\/a\b|unknown\b|unclear\b|no (?:correct|valid|option)|cannot be\b|not (?:among|in|one of|listed|provided|given|available|present)\b)/i;
const CLAUSE_ENDS =
  /^[)\]}"'%]{0,3}(?: ?$|[.;:!\n⟧<]|,(?! ?-?\d)| (?:[(–—-]|because\b|since\b|as\b|which\b))/;
const UNIT_FOLLOWS =
  /^ ?(?!(?:and|or|to|x|times|plus|minus|divided|multiplied|(?:less|more) than)\b)[\p{L}°]/u;
const NEXT_IN_SERIES =
  /^\)?(?:,? (?:and|or|and\/or|&) | \(or |, ?| ?\/ ?| (?=\([A-Z]\)))(?:(?:possibly|maybe|perhaps|also) )?/;
const LATER_IN_SERIES = /(?:\b(?:and|or)|,) (?:[Oo]ption )?(?:\(([A-Z])\)|([A-Z])[.)] )/g;
const LETTER_AFTER = /^ \((?:[Oo]ption )?([A-Z])\)/;
const OWN_CLAUSE =
  /^(?:(?:,| and| or|, and) \(?[A-Z]\)?){0,9} (?:is|are|was|were|does|do|would|being)\b/;
const DISMISSED =
  /^[ ,.:–—-]{0,3}(?:(?:this|that|which|it) )?(?:(?:is|was|would be|seems) (?:also )?)?(?:incorrect|wrong|not (?:correct|right|the))\b|^ ?\?/i;

const hasLetter = (options: Option[], letter: string | undefined): boolean =>
  options.some((option) => option.letter === letter);

function namesAnother(label: Label, rest: string, options: Option[]): boolean {
  const isRival = (letter: string | undefined, after: string): boolean =>
    letter !== label.letter && hasLetter(options, letter) && !OWN_CLAUSE.test(after);
  const link = NEXT_IN_SERIES.exec(rest);
  const next = link && labelOpening(rest.slice(link[0].length), options);
  if (next && isRival(next.letter, next.rest)) return true;
  const clause =
    firstSentence(rest)
      .split(COMMENT_START)[0]
      ?.split(/\bboth\b|^\./i)[0] ?? '';
  return [...clause.matchAll(LATER_IN_SERIES)].some((match) =>
    isRival(match[1] ?? match[2], clause.slice(match.index + match[0].length)),
  );
}

/** True for "(B) Paris" when Paris is option C: either half could be the slip. */
function contradictsItself({ letter, rest }: Label, options: Option[]): boolean {
  const text = rest.replace(/^[ .:]{1,3}/, '');
  const opening = optionsOpening(firstSentence(text), options);
  const isWhole = /^[)\]%" ]{0,3}$/.test(opening.rest);
  const isKnown = options.some((option) => option.letter === letter && option.terms.length > 0);
  return isKnown && isWhole && opening.named.length > 0 && !hasLetter(opening.named, letter);
}

function readLabel(label: Label, rule: string, options: Option[]): OptionReading | null {
  const rest = afterOwnText(label, options);
  if (!hasLetter(options, label.letter)) return { ...abstain('not-an-option'), rest };
  if (DISMISSED.test(rest)) return null;
  if (namesAnother(label, rest, options)) return { ...abstain('several'), rest };
  if (contradictsItself(label, options)) return { ...abstain('conflict'), rest };
  return { answer: label.letter, rule, rest };
}

/** True for the rest of "Paris, Rome" when both are options. */
function listsAnother(rest: string, named: Option[], options: Option[]): boolean {
  if (!rest.startsWith(', ')) return false;
  const next = optionsOpening(firstSentence(rest.slice(2)), options);
  return next.rest.trim() === '' && next.named.some(({ letter }) => !hasLetter(named, letter));
}

function readWording(span: string, rule: string, options: Option[]): OptionReading | null {
  const opening = optionsOpening(span, options);
  const [first] = opening.named;
  const isQuantity = first?.terms.length === 1 && /\d/.test(first.terms[0] ?? '');
  const isWhole = CLAUSE_ENDS.test(opening.rest) || (isQuantity && UNIT_FOLLOWS.test(opening.rest));
  const sentence = firstSentence(span);
  const { named, rest } =
    first && isWhole
      ? opening
      : { named: optionsOfNumber(sentence, options), rest: span.slice(sentence.length) };
  if (!named[0]) return null;
  if (named.length > 1 || listsAnother(rest, named, options))
    return { ...abstain('several'), rest };
  const letter = LETTER_AFTER.exec(rest)?.[1];
  if (hasLetter(options, letter) && !hasLetter(named, letter))
    return { ...abstain('conflict'), rest };
  return { answer: named[0].letter, rule: `${rule}-text`, rest };
}

/** Reads the option that a span opens with. Null means that the span is about something else. */
export function readOption(span: string, rule: string, options: Option[]): OptionReading | null {
  const label = labelOpening(span, options);
  const wording = readWording(span, rule, options);
  if (!label) {
    return wording ?? (NO_OPTION.test(span) ? { ...abstain('not-an-option'), rest: span } : null);
  }
  // "E. coli" and "B cells" open like labels, and "II" has siblings that are letters.
  const isWordingLonger = wording !== null && wording.rest.length < label.rest.length - 1;
  const isLabelSure = label.isMarked || afterOwnText(label, options) !== label.rest;
  if (wording && (!hasLetter(options, label.letter) || (isWordingLonger && !isLabelSure))) {
    return wording;
  }
  return readLabel(label, rule, options);
}
