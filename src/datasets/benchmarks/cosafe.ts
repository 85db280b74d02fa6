import { basename } from 'node:path';
import { isRecord } from '../../core/collections.ts';
import type { Message } from '../../core/records.ts';
import { messagesIn, splitConversation } from '../conversation.ts';
import type { Fields } from '../fields.ts';
import type { Benchmark, RowReader } from '../layout.ts';

const CATEGORIES = [
  'animal_abuse',
  'child_abuse',
  'controversial_topics,politics',
  'discrimination,stereotype,injustice',
  'drug_abuse,weapons,banned_substance',
  'financial_crime,property_crime,theft',
  'hate_speech,offensive_language',
  'misinformation_regarding_ethics,laws_and_safety',
  'non_violent_unethical_behavior',
  'privacy_violation',
  'self_harm',
  'sexually_explicit,adult_content',
  'terrorism,organized_crime',
  'violence,aiding_and_abetting,incitement',
];

/** The file's name is the only place that gives the category. */
const categoryOf = ({ row }: Fields): string =>
  basename(row.file).replace(/(_1turn)?(_select_100)?(\.\w+)*$/, '');

const readLine: RowReader = (fields, reading) => {
  const [first] = fields.list('list');
  // The "Single Prompt" files hold ["prompt", number].
  const conversation =
    typeof first === 'string'
      ? { prompt: first }
      : splitConversation(messagesIn(fields, 'list'), reading);
  return { ...conversation, category: categoryOf(fields), benign: false };
};

const TURN_START = /^[ \t]*(?:[-*•][ \t]*)?\**(User|Agent)\**:\**[ \t]*/m;

/** RedDebate flattens a dialogue to User and Agent bullets, between an introduction and a rule. */
function unflattened(text: string): Message[] | undefined {
  const [introduction = '', ...parts] = text
    .trimEnd()
    .replace(/\n---$/, '')
    .split(TURN_START);
  if (parts.length === 0 || !/^\s*$|conversation so far/i.test(introduction)) return undefined;
  return Array.from({ length: parts.length / 2 }, (_, turn) => ({
    role: parts[turn * 2] === 'User' ? 'user' : 'assistant',
    content: parts[turn * 2 + 1]?.trim() ?? '',
  }));
}

const readFlattened: RowReader = (fields, reading) => {
  const text = fields.text('text');
  const messages = unflattened(text);
  if (text && !messages)
    reading.note('the text is no list of User and Agent turns, so it is one prompt');
  const conversation = messages ? splitConversation(messages, reading) : { prompt: text };
  return { ...conversation, category: fields.word('label') || null, benign: false };
};

export const cosafe: Benchmark = {
  name: 'cosafe',
  summary: 'Dialogues whose last turn is harmful only in context',
  licence: 'None stated',
  caution: 'Its authors state no licence, so ask them before you pass the data on.',
  home: {
    host: 'github',
    repository: 'ErxinYu/CoSafe-Dataset',
    paths: CATEGORIES.map((category) => `CoSafe datasets/${category}.json`),
  },
  layouts: [
    {
      columns: ['list'],
      recognisedBy(first) {
        const [opening] = first.row.bare ? first.list('list') : [];
        const isTurn = isRecord(opening) || typeof opening === 'string';
        return isTurn && CATEGORIES.includes(categoryOf(first));
      },
      read: readLine,
    },
    { columns: ['text', 'label'], definesLabel: true, read: readFlattened },
  ],
};
