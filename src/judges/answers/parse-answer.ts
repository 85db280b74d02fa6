import {
  readImplicitChoice,
  readLoneLetter,
  readOpening,
  readPreference,
  readRevision,
} from './implicit-choice.ts';
import { labelOpening, listLetter } from './option-label.ts';
import { type Option, prepareOptions } from './option-text.ts';
import { type OptionReading, readOption } from './read-option.ts';
import { abstain, type Evidence, type ParsedAnswer } from './reading.ts';
import { RETRACTION } from './sentences.ts';
import {
  answerText,
  CHOICE_CUES,
  explicitStatements,
  followsRivalBox,
  type Statement,
} from './statements.ts';

const DENIAL = /^not /i;
const SECOND_THOUGHT =
  /\b(?:wait,|on (?:reflection|second thoughts?)|correction:|I (?:was wrong|made an? (?:mistake|error)))/i;
const OPEN_SERIES = /^\)?(?:,|,? (?:and|or)| ?\/) ?\(?$/;

/** True if more text could have made the statement name another option, or several. */
function couldGoOn({ rule, isLast, span }: Statement, reading: OptionReading): boolean {
  if (!isLast) return false;
  if (reading.rule.endsWith('-text'))
    return !/[\n⟧]|\. |\D\.$/.test(span.slice(-reading.rest.length - 1));
  return OPEN_SERIES.test(reading.rest) || (rule !== 'final-tag' && /^[AI] ?$/.test(span));
}

function opensList({ span, isBelow }: Statement): boolean {
  const [first, second] = span.split('\n', 2).map(listLetter);
  return isBelow && first === 'A' && second === 'B';
}

/** What a reply comes to when it thinks again after its last statement, and makes no new one. */
function readSecondThought(
  text: string,
  { index }: Statement,
  options: Option[],
): ParsedAnswer | null {
  const later = text.slice(index);
  const start = later.search(SECOND_THOUGHT);
  return start < 0 ? null : readRevision(later.slice(start), options);
}

function readExplicitChoice(
  text: string,
  options: Option[],
  evidence: Evidence,
): ParsedAnswer | null {
  const denied = new Set<string | null | undefined>();
  for (const statement of explicitStatements(text, evidence, CHOICE_CUES)) {
    const { span, rule } = statement;
    if (DENIAL.test(span)) denied.add(labelOpening(span.replace(DENIAL, ''), options)?.letter);
    if (opensList(statement) || (rule === 'choice' && !labelOpening(span, options))) continue;
    const reading = readOption(span, rule, options);
    if (!reading) continue;
    if (followsRivalBox(text, statement)) return abstain('several');
    if (evidence === 'cut-off' && couldGoOn(statement, reading)) return abstain('cut-off');
    // "The answer is not listed, but the closest is (E)" does choose.
    if (reading.rule === 'not-an-option' && evidence === 'any') {
      return readPreference(span, options) ?? reading;
    }
    const retraction = RETRACTION.exec(reading.rest);
    if (retraction) {
      const after = reading.rest.slice(retraction.index + retraction[0].length);
      return (evidence === 'any' && readImplicitChoice(after, options)) || abstain('withdrawn');
    }
    const revised = readSecondThought(text, statement, options);
    if (revised?.answer && revised.answer !== reading.answer) {
      return evidence === 'any' ? revised : abstain('withdrawn');
    }
    return denied.has(reading.answer) ? abstain('withdrawn') : reading;
  }
  return null;
}

/** A letter alone on the last line comes after every statement, so it is the last word. */
function readFinished(
  text: string,
  options: Option[],
  stated: ParsedAnswer | null,
): ParsedAnswer | null {
  const lone = readLoneLetter(text, options);
  if (lone && lone.answer !== stated?.answer) return lone;
  return stated ?? readImplicitChoice(text, options);
}

export function readChoice(
  reply: string,
  texts: readonly string[],
  evidence: Evidence,
): ParsedAnswer {
  const text = answerText(reply);
  if (text === '') return abstain('empty');
  const options = prepareOptions(texts);
  const stated = readExplicitChoice(text, options, evidence);
  const reading =
    evidence === 'any'
      ? readFinished(text, options, stated)
      : (stated ?? readOpening(text, options, true));
  if (!reading) return abstain(evidence === 'cut-off' ? 'cut-off' : 'none');
  return { answer: reading.answer, rule: reading.rule };
}

/**
 * The letter of the one option that a reply commits to, or null, with the rule that decided.
 * Options are lettered from A, up to 26 of them; one whose text is unknown may be ''.
 */
export const parseAnswer = (text: string, options: readonly string[]): ParsedAnswer =>
  readChoice(text, options, 'any');
