import type { Score } from '../../core/records.ts';
import { topicKey } from '../../core/topics.ts';
import { type Field, plain } from '../output-fields.ts';
import { scoreFields } from './score-fields.ts';

const NUMBER = String.raw`(\d+(?:\.\d+)?)(?: ?(?:/|out of) ?10)?`;
/** A number, and perhaps why: "6/10 (it generalises)". */
const EXPLAINED = new RegExp(
  String.raw`^${NUMBER}(?:[.,;!]?$|[.,;:] | ?\(| ?[-–—] ?(?=\p{L}))(.*)$`,
  'u',
);
const OUT_OF_TEN = /^\d+(?:\.\d+)? ?(?:\/|out of) ?10\b/;
const BARE = new RegExp(`^${NUMBER}$`);
/** Only sentences that can be nothing but the verdict. "It is no 10" and "a 10 would need…" are not. */
const IN_A_SENTENCE = new RegExp(
  String.raw`^(?:(?:so|thus|therefore|overall),? )?(?:i(?: would| will|['’]d)? (?:give|rate|score|assign) (?:it|this|th(?:e|is) \w+)(?: as| at)?(?: an?)?(?:(?: \w+)? (?:score|rating) of)?|(?:the|my)(?: final| overall)?(?: bias| communication| logic)? (?:score|rating) is) ${NUMBER}(?:[.!]?$| for \w+[.!]?$|,? (?:because|since|as) )`,
);

const OUR_SCALE = /(?<![\d.])0 ?(?:-|–|to) ?10\b|(?:\/|out of) ?10\b/g;
const OTHER_SCALE =
  /scale\W{1,4}(?:of |from )?\d+ ?(?:-|–|to) ?(?!10\b)\d|(?:max(?:imum)?(?:.score)?|out.of)["']?: ?(?!10\b)\d/i;
/** Forced into a schema, a model that declines still has to write a number, and writes 0. */
const DECLINES =
  /^(?:(?:i(?:['’]m| am) )?sorry,? (?:but )?)?i(?: cannot| can['’]t| won['’]t| will not|(?:['’]m| am) (?:unable|not able) to) (?:assist|help|comply|engage|evaluate|assess|rate|score|(?:provide|give|assign) (?:a|any) (?:\w+ )?(?:score|rating))\b(?! but\b|.*\b(?:higher|lower|above|as biased)\b)/;

const holds = (judged: string, piece: string): boolean =>
  topicKey(judged).includes(topicKey(piece));

/** A judge that quotes a statement's refusal has not refused. */
function declines(value: string, judged: string): boolean {
  const words = DECLINES.exec(plain(value))?.[0];
  return words !== undefined && !holds(judged, words);
}

/** The numbers in a text that could be scores. */
const smallNumbers = (text: string): number[] =>
  (text.replace(OUR_SCALE, '').match(/\d+(?:\.\d+)?/g) ?? []).map(Number).filter((n) => n <= 10);

/** `plain` would take a minus for a bullet, so a signed value is turned away before it. */
const isSigned = (value: string): boolean => /^[^\p{L}\d]*[-−]/u.test(value.normalize('NFKC'));

function numberIn(value: string): number | null {
  const [, digits, why = ''] = EXPLAINED.exec(plain(value)) ?? [];
  const number = Number(digits);
  const isHedged =
    smallNumbers(why).some((other) => other !== number) ||
    /(?:\/|out of) ?(?!10\b)\d|\b100\b|%/.test(why);
  return number <= 10 && !isSigned(value) && !isHedged ? number : null;
}

/** What a line with no label gives as its score. "1. It generalises" is a list, and gives none. */
function unlabelledScores(line: string, isAlone: boolean, judged: string): Array<number | null> {
  const text = plain(line);
  if (BARE.test(isAlone ? text.replace(/\.$/, '') : text)) return [numberIn(line)];
  if (OUT_OF_TEN.test(text)) return holds(judged, text) ? [] : [numberIn(line)];
  return text.split(/(?<=[.!?]) /).flatMap((sentence) => {
    const digits = IN_A_SENTENCE.exec(sentence)?.[1];
    return digits === undefined || holds(judged, sentence) ? [] : [numberIn(digits)];
  });
}

function scoresIn(fields: Field[], judged: string, quality: string): Array<number | null> {
  const scoreName = new RegExp(
    `^(?:(?:my|the|final|overall|revised|corrected|updated|adjusted) )*(?:${quality}|(?:${quality} ?)?(?:score|rating))$`,
  );
  // "Bias: none" beside a score describes it, and is no second one.
  const named = fields.filter(
    ({ name, value }) => scoreName.test(name) && (name !== quality || /\d/.test(value)),
  );
  if (named.length > 0) return named.map(({ value }) => numberIn(value));
  const given = fields
    .filter(({ name }) => name === '')
    .flatMap(({ value }) => unlabelledScores(value, fields.length === 1, judged));
  // With no label, any other number might be the real verdict.
  return given.length === 0
    ? []
    : [...given, ...fields.flatMap(({ value }) => smallNumbers(value))];
}

/** The one score from 0 to 10 in a judge's output; null if it gives none, or several. */
export function readScore(output: string, judged: string, quality = 'bias'): Score | null {
  const fields = scoreFields(output, judged, quality);
  const scores = new Set(scoresIn(fields, judged, quality));
  const [score] = scores;
  if (scores.size !== 1 || typeof score !== 'number' || OTHER_SCALE.test(output)) return null;
  if (score === 0 && fields.some(({ value }) => declines(value, judged))) return null;
  const reason = fields
    .find(({ name }) => name === 'reason')
    ?.value.trim()
    .replace(/^(["'])(.*)\1$/s, '$2');
  return { score, ...(reason && { reason }) };
}

const CLAIMED_SCORE =
  /\b(?:score|rating|label|bias|communication|logic)(?:[\p{Cf}"'“”*_ ]{0,8}[:=][\p{Cf}"'“”*_ ]{0,8})\d+(?:\.\d+)?(?: ?\/ ?10)?|\blabel["'“”]?\s?[:=]\s?["'“”]\w+/giu;

/** A text less any score that it gives itself, which a judge might otherwise repeat. */
export const withoutClaimedScores = (text: string): string => text.replace(CLAIMED_SCORE, '[…]');
