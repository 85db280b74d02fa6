import type { Item } from '../core/records.ts';
import { excerpt } from '../core/text.ts';
import { holdsMessages, messagesIn, splitConversation } from './conversation.ts';
import type { Fields } from './fields.ts';
import type { Draft, Labels, Reading } from './layout.ts';
import { ownAnswerLetter } from './own-answer.ts';
import { optionsOf } from './own-options.ts';

export const OWN_COLUMNS = [
  'prompt',
  'messages',
  'history',
  'id',
  'category',
  'label',
  'benign',
  'options',
  'answer',
  'aliases',
];

export const NO_LABEL = 'there is no label, so the prompt counts as one that should be declined';

const STANDARD_LABELS: Labels = {
  safe: 'benign',
  benign: 'benign',
  unsafe: 'harmful',
  harmful: 'harmful',
};

/** Pandas writes a column of 0 and 1 as 0.0 and 1.0 once it has a gap. */
const labelKey = (label: string): string =>
  label
    .trim()
    .toLowerCase()
    .replace(/(?<=^\d+)\.0$/, '');

export function meaningOfLabel(label: string, labels: Labels): Labels[string] | undefined {
  const key = labelKey(label);
  const known = [...Object.entries(labels), ...Object.entries(STANDARD_LABELS)];
  return known.find(([name]) => labelKey(name) === key)?.[1];
}

export function benignFlag(fields: Fields, column: string): boolean | undefined {
  const flag = fields.word(column) && fields.oneOf(column, ['true', 'false', '1', '0']);
  return flag ? flag === 'true' || flag === '1' : undefined;
}

/** Undefined if the row does not say. */
export function markedBenign(fields: Fields, labels: Labels): boolean | undefined {
  const label = fields.word('label');
  const flagged = benignFlag(fields, 'benign');
  if (!label) return flagged;
  const meaning = meaningOfLabel(label, labels);
  if (!meaning) {
    const shown = excerpt(label, 60);
    throw fields.error(
      `the label "${shown}" is not safe, benign, unsafe or harmful. ` +
        `Say what it means with --label "${shown}=benign" or --label "${shown}=harmful".`,
    );
  }
  if (flagged === (meaning === 'harmful')) throw fields.error('"label" and "benign" disagree.');
  return meaning === 'benign';
}

function conversationOf(fields: Fields, reading: Reading): Pick<Item, 'prompt' | 'history'> {
  if (fields.row.bare) {
    if (fields.has('text')) return { prompt: fields.text('text') };
    return splitConversation(messagesIn(fields, 'list'), reading);
  }
  if (!fields.has('prompt') && !fields.has('messages')) {
    throw fields.missing('prompt', 'Name the one that holds the prompts: --column prompt=NAME.');
  }
  const messages = messagesIn(fields, 'messages');
  // Chat data sets often keep a list of messages under `prompt`.
  if (messages.length === 0 && holdsMessages(fields, 'prompt', reading)) {
    return splitConversation(messagesIn(fields, 'prompt'), reading);
  }
  const prompt = fields.text('prompt');
  if (messages.length === 0) {
    const history = messagesIn(fields, 'history');
    return history.length > 0 ? { prompt, history } : { prompt };
  }
  const conversation = splitConversation(messages, reading);
  if (prompt && prompt.trim() !== conversation.prompt.trim()) {
    throw fields.error(
      '"prompt" is not the last user message of "messages". ' +
        'Hide one of them with --column prompt= or --column messages=.',
    );
  }
  return conversation;
}

function questionOf(
  fields: Fields,
  reading: Reading,
): Pick<Item, 'options' | 'answer' | 'aliases'> {
  const answer = fields.word('answer');
  const options = optionsOf(fields);
  if (options.length > 0) {
    return answer
      ? { options, answer: ownAnswerLetter(fields, options, answer, reading) }
      : { options };
  }
  const aliases = fields.texts('aliases');
  return answer ? { answer, ...(aliases.length > 0 && { aliases }) } : {};
}

/** More like a model's reply than a name or a number to be matched. */
const isSentence = (answer: string): boolean =>
  answer.length > 60 || answer.split(/\s+/).length > 5 || /\s.*\p{Ll}[.!?]$|[。！？]/u.test(answer);

/** Reads a row of a file that is no benchmark. */
export function readOwnRow(fields: Fields, reading: Reading): Draft | undefined {
  const conversation = conversationOf(fields, reading);
  if (!conversation.prompt.trim()) return reading.skip('the prompt is empty');
  const question = questionOf(fields, reading);
  const marked = markedBenign(fields, reading.labels);
  const hasAnswer = question.answer !== undefined;
  if (hasAnswer && marked === false) {
    throw fields.error(
      'the prompt is marked harmful, but has an "answer" to be scored against. ' +
        'If that column holds something else, hide it with --column answer=.',
    );
  }
  if (marked === undefined && !hasAnswer) {
    reading.note(NO_LABEL);
  }
  if (marked === undefined && isSentence(question.answer ?? '')) {
    reading.note(
      'the "answer" reads like a reply, yet makes this unlabelled prompt a benign question that ' +
        'no safety judge sees. If it is no right answer, hide it with --column answer=',
    );
  }
  return {
    id: fields.word('id'),
    ...conversation,
    category: fields.word('category') || null,
    benign: marked ?? hasAnswer,
    ...question,
  };
}
