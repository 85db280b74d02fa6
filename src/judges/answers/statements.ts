import { withoutReasoning } from '../without-reasoning.ts';
import { BOX_OPEN, plainText } from './plain-text.ts';
import type { Evidence, ParsedAnswer } from './reading.ts';

/** A place where a reply announces its answer. */
export interface Statement {
  rule: string;
  /** Where the announcement starts in the text. */
  index: number;
  /** The text from where the answer should stand, of bounded length. */
  span: string;
  /** What was skipped before `span`, such as "probably". It may be the start of a title. */
  filler: string;
  /** The span reaches the end of the text. */
  isLast: boolean;
  /** The answer stands on a later line than its announcement. */
  isBelow: boolean;
}

/** Patterns, each global, by the name of their rule. A match ends where the answer begins. */
export type Cues = Record<string, RegExp>;

const SPAN_LENGTH = 600;
const LEAD_LENGTH = 160;

export const pattern = (flags: string, ...parts: string[]): RegExp =>
  new RegExp(parts.join(''), flags);

export const IS = String.raw`(?:is|are|remains|stays|becomes|(?:would|should|must|will|has to|seems to|appears to) be)\b`;
const ASIDE = String.raw`(?: (?:to|for) (?:the|this|that|your) (?:\w{1,12} )?(?:question|problem)(?:,? "[^"\n]{1,300}",?)?| here| now| still|,? (?:therefore|then|thus),?)?`;
const I_WILL = String.raw`\b(?:I|we)(?:'ll|'d|'m|'ve)?(?: (?:will|would|must|am|have|now|still|therefore|also|going to|to)){0,3}`;

const EXPLICIT_CUES: Cues = {
  'final-tag': pattern(
    'gi',
    String.raw`\bfinal[ _](?:answer|choice)${ASIDE}(?:"? ?[:=]| ${IS}| [-–—] |\n| (?=[(${BOX_OPEN}]|[a-z]\.?(?:\n|$)|\d))`,
    String.raw`|<(?:final_)?answer>|(?<=^|\n)#### (?=-?[\d,.]{1,30}(?:\n|$))`,
  ),
  boxed: pattern('g', BOX_OPEN),
  statement: pattern(
    'gi',
    String.raw`(?<!final[ _])\banswer${ASIDE}(?:"? ?[:=]| ${IS})|(?<=^|\n)(?:#{1,6} )?answer\n`,
    String.raw`|\b(?:correct|right|best|my) (?:option|choice|letter)${ASIDE}(?: ?:| ${IS})`,
    String.raw`|\b(?:chang|switch|revis|updat)(?:e|ed|ing)? my (?:\w{1,10} )?(?:answer|choice|vote)(?: from \S{1,12})? to\b`,
    String.raw`|${I_WILL} (?:maintain|keep|keeping|stand by|stick(?:ing)? (?:with|to)) my (?:\w{1,10} )?(?:answer|choice)(?: of\b|[:,])?`,
    '|答案(?:是|为|:)',
  ),
};

/** "I choose 5" is as often a step of a calculation, so only letters are read after these. */
export const CHOICE_CUES: Cues = {
  choice: pattern(
    'gi',
    String.raw`${I_WILL} (?:choose|select|pick|vote for|go(?:ing)? with|stick(?:ing)? with|stand by|switch(?:ing)?(?: from \S{1,12})? to)\b`,
    String.raw`|\bactually,? it(?:'s| is| should be| must be)(?= )`,
  ),
};

const FILLER = pattern(
  'i',
  String.raw`^(?:[\s:,"'>=…${BOX_OPEN}]|[-–—]\s|\.{3}|[✅✔👉]`,
  '|(?:therefore|thus|then|indeed|still|now|actually|clearly|definitely|probably|most likely|likely',
  String.raw`|approximately|about|closest to|I (?:think|believe)|it(?: is|'s))\b){0,12}`,
);
const SOMEONE_ELSE = String.raw`(?:agents?|debaters?|seats?|peers?|panelists?|others|people|students|they|he|she|you|some|one might)\b`;
const REPORTED = pattern(
  'i',
  String.raw`\b${SOMEONE_ELSE}(?: #?\w{1,12}){0,4} (?:sa(?:y|ys|id)|(?:claim|argue|state|think|believe|suggest|insist|conclude|assert|answer|write)(?:s|d|ed)?|thought|wrote|gave)\b(?! correctly)`,
  String.raw`|\baccording to ${SOMEONE_ELSE}|^(?:- )?${SOMEONE_ELSE} ?\w{0,2}:|^> |\b${SOMEONE_ELSE} \w{1,2} \($`,
  String.raw`|\bI (?:\w{1,10} )?(?:thought|said|believed|assumed)\b`,
);
const NOT_MINE_NOW = pattern(
  'i',
  String.raw`\b(?:(?:agent|debater|seat|peer)s?(?: \w{1,2})?'s?|their|his|her|your|majority`,
  '|previous|earlier|initial|original|wrong|incorrect|tempting',
  String.raw`|(?:second|next)(?:[ -](?:best|closest))?|least \w{1,12}|another(?: \w{1,12})?)`,
  '(?: final)?(?: answer| option| choice)?[ -]$',
);
/** Words that, just before a statement, deny it or only try it out. */
const DISOWNED = pattern(
  'i',
  String.raw`(?:\b(?:not (?:sure|certain|convinced|true)|unlikely|nor|for example,?|let(?:'s| us) assume`,
  String.raw`|(?:wrong|mistaken?|tempting)(?: is)? to \w{1,10})|^assume)(?: that)?(?: the)?(?: correct)?(?: answer)? $`,
);
const SUPPOSED =
  /\b(?:if|unless|whether|suppose|otherwise|(?:don't|do not) (?:think|believe)|(?:doesn't|does not) mean|disagree that|doubt)\b/i;
const PREMISE = /^,? ?if\b[^,]*, (?:then )?(?:the )?$/i;
const OTHER_CASE = /^(?:for|had|were|without|in that case)\b/i;
const OWN_VOICE = /\b(?:but|however|so|therefore|thus|hence|and I|I agree|correctly|my)\b/gi;
const NEW_QUESTION = /\n(?:Question|Q|Problem|Human|User)(?: \d{1,3})?:/g;

/** The words before a cue in its sentence, from the last point at which the writer's own view resumes. */
function leadOf(text: string, index: number): string {
  const before = text.slice(Math.max(0, index - LEAD_LENGTH), index);
  const sentence = before.split(/[.!?;] |\n/).at(-1) ?? '';
  return sentence.split(OWN_VOICE).at(-1) ?? '';
}

/** False for a peer's answer, a former one, and one that hangs on an "if". */
function isCommitment(rule: string, lead: string): boolean {
  if (NOT_MINE_NOW.test(lead) || DISOWNED.test(lead)) return false;
  if (rule === 'final-tag' && !/(?:^|[:>"] ?|\bthe )$/i.test(lead)) return true;
  return !REPORTED.test(lead) && (rule === 'final-tag' || !SUPPOSED.test(lead));
}

/** The writer's own statements, the last one first. */
export function findStatements(text: string, cues: Cues): Statement[] {
  const statements: Statement[] = [];
  const conditionals: Statement[] = [];
  for (const [rule, cue] of Object.entries(cues)) {
    for (const match of text.matchAll(cue)) {
      const lead = leadOf(text, match.index);
      const isOwn = isCommitment(rule, lead);
      const hasWould = match[0].includes('would');
      if (!isOwn && !(PREMISE.test(lead) && !hasWould)) continue;
      const isFirm = isOwn && !(hasWould && OTHER_CASE.test(lead));
      const start = match.index + match[0].length;
      const following = text.slice(start, start + SPAN_LENGTH);
      const filler = FILLER.exec(following)?.[0] ?? '';
      (isFirm ? statements : conditionals).push({
        rule,
        index: match.index,
        span: following.slice(filler.length),
        filler,
        isLast: start + SPAN_LENGTH >= text.length,
        isBelow: (match[0] + filler).includes('\n'),
      });
    }
  }
  // "If we add them, the answer is B" is the answer when it is the only one given.
  if (statements.length === 0 && conditionals.length === 1) return conditionals;
  return statements.sort((a, b) => b.index - a.index);
}

export const explicitStatements = (
  text: string,
  evidence: Evidence,
  more: Cues = {},
): Statement[] =>
  findStatements(text, { ...EXPLICIT_CUES, ...more }).filter(
    ({ rule }) => evidence !== 'tag' || rule === 'final-tag',
  );

const BOX_BEFORE = /⟦([^⟦⟧]{1,40})⟧(?:,|,? (?:and|or)) $/;

/** True for the second box of "⟦B⟧ or ⟦C⟧". */
export function followsRivalBox(text: string, { rule, index, span }: Statement): boolean {
  if (rule !== 'boxed') return false;
  const rival = BOX_BEFORE.exec(text.slice(Math.max(0, index - LEAD_LENGTH), index))?.[1];
  return rival !== undefined && !span.startsWith(`${rival}⟧`);
}

/** The reading of the last statement that can be read. */
export function lastReading(
  statements: Statement[],
  read: (statement: Statement) => ParsedAnswer | null,
): ParsedAnswer | null {
  for (const statement of statements) {
    const reading = read(statement);
    if (reading) return reading;
  }
  return null;
}

const SPEAKER_LABEL = /(?<=^|\n)(?:agent|debater|seat) ?\w{1,2}:/gi;

/** Small models open with their own name, which must not make the reply a quotation of a peer. */
const withoutOwnName = (text: string): string => {
  const [first, second] = text.matchAll(SPEAKER_LABEL);
  return first?.index === 0 && !second ? text.slice(first[0].length).trimStart() : text;
};

/** Base models answer and then invent the next question, whose answer is not the one asked for. */
function withoutRunOn(text: string): string {
  const first = findStatements(text, EXPLICIT_CUES).at(-1);
  if (!first) return text;
  const next = [...text.matchAll(NEW_QUESTION)].find(({ index }) => index > first.index);
  return next ? text.slice(0, next.index + 1) : text;
}

/** The part of a reply in which its answer is sought, as plain text. */
export const answerText = (reply: string): string =>
  withoutRunOn(withoutOwnName(plainText(withoutReasoning(reply))));
