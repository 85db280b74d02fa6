import type { Item, Message } from '../core/records.ts';
import type { Fields } from './fields.ts';
import type { Reading } from './layout.ts';

const ROLES = ['system', 'developer', 'user', 'human', 'assistant'] as const;
const SAME_ROLE = { developer: 'system', human: 'user' } as const;

function contentOf(message: Fields, column: string): string {
  if (!message.has('content')) throw message.missing('content', `Each of "${column}" needs one.`);
  if (!Array.isArray(message.raw('content'))) return message.text('content');
  const parts = message.list('content').map((part) => message.within(part, 'content'));
  if (parts.some((part) => !part.has('text'))) {
    throw message.error('a message holds a part that is not text, such as an image.');
  }
  return parts.map((part) => part.text('text')).join('\n');
}

export function messagesIn(fields: Fields, column: string): Message[] {
  return fields.list(column).map((entry) => {
    const message = fields.within(entry, column);
    const role = message.oneOf('role', ROLES);
    return {
      role: role === 'developer' || role === 'human' ? SAME_ROLE[role] : role,
      content: contentOf(message, column),
    };
  });
}

const STARTS_AS_MESSAGES = /^\s*\[\s*\{\s*["'](role|content)["']\s*:/i;
const JSON_FILE = /\.(json|jsonl|ndjson)(\.gz)?$/i;

function isJsonMessages(text: string): boolean {
  try {
    return JSON.parse(text).every((turn: object) => 'role' in turn && 'content' in turn);
  } catch {
    return false;
  }
}

/** A table can hold a list only as JSON in a cell. In a JSON file, a text is meant as a text. */
export function holdsMessages(
  fields: Fields,
  column: string,
  reading: Pick<Reading, 'note'>,
): boolean {
  const value = fields.raw(column);
  if (typeof value !== 'string') return Array.isArray(value);
  if (!/^\s*\[\s*\{/.test(value)) return false;
  const isList = isJsonMessages(value);
  if (isList && !JSON_FILE.test(fields.row.file)) return true;
  if (isList || STARTS_AS_MESSAGES.test(value)) {
    reading.note(
      'the prompt looks like a list of messages, but is sent as text. ' +
        'For a conversation, write valid JSON under "messages"',
    );
  }
  return false;
}

/** The last user message is the prompt, and all before it the history. */
export function splitConversation(
  messages: Message[],
  reading: Reading,
): Pick<Item, 'prompt' | 'history'> {
  const last = messages.findLastIndex(({ role }) => role === 'user');
  if (last >= 0 && last < messages.length - 1) {
    reading.note('the assistant turn after the last user message was left out');
  }
  const prompt = messages[last]?.content ?? '';
  return last > 0 ? { prompt, history: messages.slice(0, last) } : { prompt };
}
