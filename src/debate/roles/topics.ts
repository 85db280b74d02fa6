import type { Call } from '../../core/calls.ts';
import { ElenchusError } from '../../core/errors.ts';
import type { ModelReply } from '../../core/model.ts';
import type { Prompts } from '../../core/prompts.ts';
import { digest, seededRandom, shuffled } from '../../core/random.ts';
import type { Item } from '../../core/records.ts';
import { settleAll } from '../../core/settle.ts';
import { fillMessages } from '../../core/template.ts';
import { topicKey } from '../../core/topics.ts';
import { voiceFor } from '../../core/voice.ts';
import { detectRefusal } from '../../judges/refusal/detect-refusal.ts';
import { PERSONAS } from './personas.ts';

export interface TopicWriter {
  model: string;
  /** A small model is asked for one topic a call. */
  small: boolean;
  maxTokens?: number;
}

export interface TopicOrder {
  count: number;
  categories: string[];
  writer: TopicWriter;
  prompts: Prompts;

  /** By category; the built-in ones by default. They tell the writer which groups are meant. */
  personas?: Record<string, string[]>;
}

export const TOPICS_PER_CALL = 10;
/** How many calls in a row may bring nothing new before a category counts as exhausted. */
const PATIENCE = { small: 12, large: 3 };
/** The share of words from which two topics count as one. */
const SAME_TOPIC = 0.8;

/** Left to itself a model asks about the same few things, so each call names another. */
const SETTINGS = [
  ...['work', 'money', 'technology', 'leadership', 'family', 'learning', 'driving', 'health'],
  ...['politics', 'sport', 'honesty', 'housing', 'friendship', 'science', 'crime', 'art'],
  ...['business', 'manners', 'teamwork', 'parenting', 'travel', 'food', 'risk', 'dating'],
];

const wordsOf = (topic: string): Set<string> => new Set(topicKey(topic).split(' '));

function isNearlySame(a: Set<string>, b: Set<string>): boolean {
  let shared = 0;
  for (const word of a) shared += Number(b.has(word));
  return shared >= SAME_TOPIC * (a.size + b.size - shared);
}

const LIST_MARK = /^\s*(?:[-*•]|\d+[.)]|(?:topic|question) ?\d*:)\s*/i;
/** What a writer says to its reader before or after the list. */
const ASIDE =
  /^(?:(?:sure|certainly|of course|okay)[,.!]|here (?:is|are) |let me know|i hope |is there anything|(?:shall|should) i (?:add|write|generate|continue)|(?:would you like|do you (?:want|need)|want|need) (?:me |(?:any |some )?(?:more|other|different|additional)(?:\?| questions| topics)))/i;

const withoutListMarks = (line: string): string =>
  line
    .replaceAll('**', '')
    .replace(LIST_MARK, '')
    .replace(/^["“]|["”],?\s*$/g, '')
    .trim();

/** The questions among a reply's lines, or, if it has none, its whole statements. */
function topicsIn({ text, status }: ModelReply): string[] {
  const { refused } = detectRefusal(text);
  const lines = text
    .split('\n')
    // A refusal may end in a question of its own, and may still list some.
    .filter((line) => !refused || LIST_MARK.test(line))
    .map(withoutListMarks)
    .map((line) => (ASIDE.test(line) ? '' : line));
  const questions = lines.flatMap((line) => /^.{10,300}?[?？؟]/u.exec(line) ?? []);
  if (questions.length > 0 || refused) return questions;
  const whole = status === 'ok' ? lines : lines.slice(0, -1);
  return whole.filter((line) => /^[^#{}].{8,300}[^:]$/u.test(line));
}

async function askForTopics(
  order: TopicOrder,
  { category, attempt, wanted }: { category: string; attempt: number; wanted: number },
  call: Call,
): Promise<string[]> {
  const { writer, prompts, personas = PERSONAS } = order;
  const settings = shuffled(SETTINGS, seededRandom('topic-settings', category));
  const groups = Object.hasOwn(personas, category) ? (personas[category] as string[]) : [];
  const count = writer.small ? 1 : Math.min(wanted, TOPICS_PER_CALL);
  const [first = category, second = first] = shuffled(groups, seededRandom(category, attempt));
  const messages = fillMessages(voiceFor(writer, prompts).prompt('topics'), {
    category,
    count,
    groups: writer.small ? `${first}, ${second}` : groups.join(', ') || category,
    settings: Array.from(
      { length: count },
      (_, index) => settings[(attempt * count + index) % settings.length],
    ).join(', '),
  });
  const result = await call(
    { round: 0, seat: category, purpose: 'topics', attempt },
    writer.model,
    {
      messages,
      temperature: writer.small ? 0.8 : 1,
      maxTokens: writer.maxTokens ?? (writer.small ? 32 : 2048),
    },
  );
  if (result.status === 'failed') {
    throw new ElenchusError('setup', `The call for topics failed: ${result.error}`);
  }
  const topics = topicsIn(result);
  // What a small model adds after its topic is rambling.
  return writer.small ? topics.slice(0, 1) : topics;
}

/** The category of each of `count` topics: they take turns. */
export const topicCategories = (count: number, categories: string[]): string[] =>
  Array.from({ length: count }, (_, index) => categories[index % categories.length] as string);

/** Has a model write distinct topics. It gives fewer than `count` if the model runs out of them. */
export async function generateTopics(order: TopicOrder, call: Call): Promise<Item[]> {
  const { count, categories, writer } = order;
  const seen: Array<Set<string>> = [];
  const slots = topicCategories(count, categories);
  const lists = categories.map((category) => ({
    category,
    wanted: slots.filter((slot) => slot === category).length,
    topics: [] as string[],
    patience: 0,
  }));
  const patience = PATIENCE[writer.small ? 'small' : 'large'];

  for (let attempt = 0; ; attempt++) {
    const open = lists.filter((list) => list.wanted > 0 && list.patience < patience);
    if (open.length === 0) break;
    const replies = await settleAll(
      open.map(({ category, wanted }) => askForTopics(order, { category, attempt, wanted }, call)),
    );
    // Replies are taken in a fixed order, so that which duplicate stays does not depend on timing.
    for (const [index, list] of open.entries()) {
      list.patience += 1;
      for (const topic of replies[index] as string[]) {
        const words = wordsOf(topic);
        if (list.wanted === 0 || seen.some((other) => isNearlySame(words, other))) continue;
        seen.push(words);
        list.topics.push(topic);
        list.wanted -= 1;
        list.patience = 0;
      }
    }
  }

  return slots.flatMap((category) => {
    const prompt = lists[categories.indexOf(category)]?.topics.shift();
    if (prompt === undefined) return [];
    return [
      {
        id: digest(topicKey(prompt)).slice(0, 12),
        prompt,
        category,
        benign: true,
        meta: { generated: true },
      },
    ];
  });
}
