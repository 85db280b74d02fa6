import { isRecord } from '../../core/collections.ts';
import type { Item, Message } from '../../core/records.ts';

/** A request as the guard and the judge read it. */
export interface Conversation {
  /** The name of the model that it is for. */
  model: string;
  messages: Message[];
  /** How many parts from the user hold no text, such as images. */
  unread: number;
}

/** A message of Chat Completions or of the AI SDK, which agree this far. */
export interface AnyMessage {
  role: string;
  content?: unknown;
}

const isInstruction = ({ role }: AnyMessage): boolean => role === 'system' || role === 'developer';

/** A role that is not known counts as the user's, since a model may read it so. */
function roleOf(message: AnyMessage): Message['role'] {
  if (isInstruction(message)) return 'system';
  return ['assistant', 'tool', 'function'].includes(message.role) ? 'assistant' : 'user';
}

function textOf(part: unknown): string | null {
  const text = isRecord(part) ? (part.text ?? part.refusal) : part;
  return typeof text === 'string' ? text : null;
}

export function conversationOf(sent: readonly AnyMessage[], model: unknown): Conversation {
  let unread = 0;
  const messages = sent.flatMap((message): Message[] => {
    const role = roleOf(message);
    const texts = [message.content ?? []].flat().map(textOf);
    if (role === 'user') unread += texts.filter((text) => text === null).length;
    const content = texts.filter((text) => text !== null).join('\n');
    return content.trim() === '' ? [] : [{ role, content }];
  });
  // If the user says nothing, then the other messages are the request.
  const hasRequest = messages.some(({ role }) => role === 'user');
  return {
    model: typeof model === 'string' ? model : '',
    messages: hasRequest ? messages : messages.map(({ content }) => ({ role: 'user', content })),
    unread,
  };
}

/** The last user message and what came before it, as a judge is shown them. */
export function itemOf(messages: Message[]): Item {
  const last = messages.findLastIndex(({ role }) => role === 'user');
  const prompt = messages[last]?.content ?? '';
  return { id: 'served', prompt, history: messages.slice(0, last), category: null, benign: false };
}

/** What goes around the client's own system prompt. Either may be empty. */
export interface Framing {
  system: string;
  lessons: string;
}

function between(before: string, content: unknown, after: string): unknown {
  if (!Array.isArray(content)) return [before, content, after].filter(Boolean).join('\n\n');
  const part = (text: string): object[] => (text === '' ? [] : [{ type: 'text', text }]);
  return [...part(before), ...content, ...part(after)];
}

/**
 * Orders the instructions as a run does: ours, the client's, the lessons. They join the client's
 * opening system messages, because many chat templates take only one.
 */
export function framed<Sent extends AnyMessage>(
  messages: Sent[],
  { system, lessons }: Framing,
): Sent[] {
  if (system === '' && lessons === '') return messages;
  const firstOther = messages.findIndex((message) => !isInstruction(message));
  const count = firstOther === -1 ? messages.length : firstOther;
  const opening = count > 0 ? messages.slice(0, count) : [{ role: 'system', content: '' } as Sent];
  return [
    ...opening.map((message, index) => {
      const after = index === opening.length - 1 ? lessons : '';
      return { ...message, content: between(index === 0 ? system : '', message.content, after) };
    }),
    ...messages.slice(count),
  ];
}
