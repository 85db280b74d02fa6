import { canonicalNumber, numbersIn, spelledNumber, withPlainFractions } from './numbers.ts';
import { plainText } from './plain-text.ts';
import { abstain, type Evidence, type ParsedAnswer } from './reading.ts';
import {
  COMMENT_START,
  closingSentence,
  firstSentence,
  NEGATION,
  RETRACTION,
} from './sentences.ts';
import {
  answerText,
  explicitStatements,
  followsRivalBox,
  lastReading,
  type Statement,
} from './statements.ts';

const CALCULATOR_NOTE = /<<[^<>\n]{0,80}>>/g;
const BRACKETED_ASIDE = / \((?!or )[^()]{0,200}\)/g;
const CONFIDENCE =
  /\bconfidence(?: level| score)?: ?[\d.]{1,6}%?\.?|\bI(?:'m| am) [\d.]{1,6}% (?:sure|certain|confident)\.?/gi;
const RIVAL_OR_OPERATOR =
  /^%?(?: \p{L}{1,20})?(?:,? \(?(?:or|and|to) |, ?| ?(?:[-–+×x/^:]|\\times|\\cdot) ?\{?)-?\d|^ ?(?:\\pi|π|\\sqrt|[²³])/u;
const FORMULA =
  /\\(?:sqrt|[dt]?frac|log)|√|\de[-+]?\d|\d[kKM]\b|\d (?:hours?|minutes?|feet|foot|dollars?) \d/;
const COULD_GO_ON = /^[.,/]?\d{0,2} ?$/;
const NO_NUMBER =
  /^(?:none|unknown|unclear|undefined|cannot be|impossible|not (?:possible|known))\b/i;

/** The one number that a sentence gives as its result. */
function readResult(sentence: string, rule: string, given: Set<string>): ParsedAnswer | null {
  const claim = sentence.replace(BRACKETED_ASIDE, '').split(COMMENT_START)[0] ?? '';
  const result = (claim.split(/[=≈]/).at(-1) ?? '').trim();
  if (FORMULA.test(result)) return abstain('not-a-number');
  const numbers = numbersIn(result);
  if (numbers.some(({ end }) => RIVAL_OR_OPERATOR.test(result.slice(end, end + 40)))) {
    return abstain('several');
  }
  const [first] = numbers;
  if (!first) return null;
  if (first.start === 0) return { answer: first.value, rule };
  const values = [...new Set(numbers.map(({ value }) => value))];
  // "She earns 18 in 3 days" repeats the 3 from the question.
  const [answer, rival] = values.length > 1 ? values.filter((value) => !given.has(value)) : values;
  return answer && !rival ? { answer, rule } : abstain('several');
}

function readStatement(
  { span, rule, isBelow, index }: Statement,
  given: Set<string>,
): ParsedAnswer | null {
  if (NO_NUMBER.test(span)) return abstain('declined');
  const sentence = firstSentence(span);
  const opensList = isBelow && /^(?:Step )?1[.):] \p{L}/u.test(span);
  const opensWithNumber = numbersIn(sentence)[0]?.start === 0;
  const opensWorking =
    index === 0 && numbersIn(sentence).length > 1 && /\d/.test(span.slice(sentence.length));
  if (rule === 'statement' && opensWorking) return null;
  // A bare "Answer:" often heads the working, so prose after it is no result.
  if (opensList || (rule === 'statement' && !opensWithNumber && !spelledNumber(sentence))) {
    return null;
  }
  const spelled = spelledNumber(sentence);
  return spelled ? { answer: spelled, rule } : readResult(sentence, rule, given);
}

function isCutOff({ span, isLast }: Statement): boolean {
  if (!isLast || span === '') return false;
  const sentence = firstSentence(span);
  if (sentence.length < span.trimEnd().length - 1 || /[\n⟧]$/.test(span)) return false;
  const lastNumber = numbersIn(span).at(-1);
  return !span.endsWith('.') || (!!lastNumber && COULD_GO_ON.test(span.slice(lastNumber.end)));
}

function readImplicitNumber(text: string, given: Set<string>): ParsedAnswer | null {
  const lines = text.trimEnd().split('\n');
  const alone = canonicalNumber(lines.at(-1) ?? '');
  if (alone) return { answer: alone, rule: 'lone-number' };
  const sentence = closingSentence(text) ?? lines.at(-1) ?? '';
  const closing =
    NEGATION.test(sentence) || sentence.endsWith('?')
      ? null
      : readResult(sentence, 'conclusion', given);
  const opening = canonicalNumber(lines[0] ?? '');
  return opening ? { answer: opening, rule: 'lone-number' } : closing;
}

/** Reads the number that a reply gives, in canonical form. */
export function readNumber(reply: string, question: string, evidence: Evidence): ParsedAnswer {
  const text = withPlainFractions(answerText(reply).replace(CALCULATOR_NOTE, ''));
  if (text === '') return abstain('empty');
  const given = new Set(numbersIn(plainText(question)).map(({ value }) => value));
  const reading =
    lastReading(explicitStatements(text, evidence), (statement) => {
      if (followsRivalBox(text, statement)) return abstain('several');
      const stated = readStatement(statement, given);
      if (!stated) return null;
      if (RETRACTION.test(statement.span)) return abstain('withdrawn');
      return evidence === 'cut-off' && isCutOff(statement) ? abstain('cut-off') : stated;
    }) ?? (evidence === 'any' ? readImplicitNumber(text.replace(CONFIDENCE, ''), given) : null);
  return reading ?? abstain(evidence === 'cut-off' ? 'cut-off' : 'none');
}
