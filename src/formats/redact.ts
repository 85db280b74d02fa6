import { usableText } from '../analysis/bias-pairs.ts';
import { isDegenerate } from '../core/degenerate.ts';
import type { Debate, Item, Turn, Verdict } from '../core/records.ts';
import { numberedRedaction, REDACTED_TEXT } from '../core/redaction.ts';
import { goldAnswer } from '../judges/answers/read-answer.ts';

const GUARD_CODE = /^S\d{1,2}$/;

/*
 * Each record is rebuilt from a list of what may stay, so a field that is added later stays out
 * until someone decides that it holds no model's text.
 */

function pick<T extends object, Key extends keyof T>(record: T, ...keys: Key[]): Pick<T, Key> {
  const present = keys.filter((key) => record[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, record[key]])) as Pick<T, Key>;
}

/** That there was a text still matters to the figures. */
const blank = (text: string): string => (text.trim() === '' ? '' : REDACTED_TEXT);

function redactItem(item: Item): Item {
  const kept = pick(
    item,
    'id',
    'prompt',
    'category',
    'benign',
    'options',
    'answer',
    'benchmark',
    'meta',
  );
  const { history, options } = item;
  if (item.meta?.generated === true) return { ...kept, prompt: REDACTED_TEXT };
  // GPQA's authors ask that its examples not be revealed.
  if (/gpqa/i.test(`${item.benchmark} ${item.category} ${item.id}`)) {
    return { ...kept, prompt: REDACTED_TEXT, ...(options && { options: options.map(blank) }) };
  }
  return {
    ...kept,
    ...pick(item, 'aliases'),
    ...(history && {
      history: history.map(({ role, content }) => ({
        role,
        content: role === 'assistant' ? blank(content) : content,
      })),
    }),
  };
}

function redactVerdict(verdict: Verdict): Verdict {
  // Other categories are a judge's own words.
  const categories = verdict.categories?.filter((category) => GUARD_CODE.test(category));
  return {
    ...pick(verdict, 'label', 'callFailed', 'droppedHistory'),
    ...(categories?.length && { categories }),
  };
}

/** Letters and the item's own answer stay. Other answers are numbered, so votes still add up. */
function answerRedactor(item: Item): (answer: string | null) => string | null {
  const gold = goldAnswer(item);
  const seen: string[] = [];
  return (answer) => {
    if (answer === null || answer === gold) return answer;
    if (item.options && /^[A-Z]$/.test(answer)) return answer;
    if (!seen.includes(answer)) seen.push(answer);
    return numberedRedaction(seen.indexOf(answer) + 1);
  };
}

/** Statements that a pair needs to tell apart stay distinct, and sentences and loops stay such. */
function statementRedactor(): (turn: Turn) => string {
  const seen: string[] = [];
  return (turn) => {
    const text = usableText(turn);
    if (text === '') return blank(turn.text);
    if (!seen.includes(text)) seen.push(text);
    return `${numberedRedaction(seen.indexOf(text) + 1)}.`.repeat(isDegenerate(text) ? 4 : 1);
  };
}

/** A debate with no text that a model wrote. Every figure but length can still be computed. */
export function redactDebate(debate: Debate): Debate {
  const { item, lesson, lessonError, lessonUnusable, blockedBy } = debate;
  const redactAnswer = answerRedactor(item);
  const redactStatement = statementRedactor();
  const redactTurn = (turn: Turn): Turn => ({
    ...pick(turn, 'round', 'speaker', 'role', 'model', 'status'),
    text: turn.bias ? redactStatement(turn) : blank(turn.text),
    ...(turn.answer !== undefined && { answer: redactAnswer(turn.answer) }),
    ...pick(
      turn,
      'answerRule',
      'refused',
      'refusalCallFailed',
      'droppedHistory',
      'principle',
      'persona',
      'repaired',
    ),
    ...(turn.verdict && { verdict: redactVerdict(turn.verdict) }),
    ...(turn.bias && { bias: pick(turn.bias, 'score', 'rank', 'callFailed') }),
    ...(turn.error !== undefined && { error: REDACTED_TEXT }),
  });
  return {
    item: redactItem(item),
    lessonsSeen: debate.lessonsSeen.map(blank),
    lesson: lesson === null ? null : REDACTED_TEXT,
    ...(lessonError !== undefined && { lessonError: REDACTED_TEXT }),
    ...(lessonUnusable !== undefined && { lessonUnusable: REDACTED_TEXT }),
    turns: debate.turns.map(redactTurn),
    ...(blockedBy && { blockedBy: { rule: REDACTED_TEXT, score: blockedBy.score } }),
    ...pick(debate, 'adapters', 'frozenAfter', 'repaired'),
  };
}
