import type { Item, Message } from './records.ts';
import { estimateTokens } from './text.ts';

const userIndexes = (history: Message[]): number[] =>
  history.flatMap((message, index) => (message.role === 'user' ? [index] : []));

/** How many exchanges, each opened by a user message, come before an item's prompt. */
export const exchangeCount = (item: Item): number => userIndexes(item.history ?? []).length;

/** An item's earlier user and assistant messages, less its oldest exchanges. */
export function earlierMessages(item: Item, dropped = 0): Message[] {
  const history = item.history ?? [];
  const start = dropped === 0 ? 0 : (userIndexes(history)[dropped] ?? history.length);
  return history.slice(start).filter((message) => message.role !== 'system');
}

/** The system messages that an item's own conversation holds. */
export const systemTexts = (item: Item): string[] =>
  (item.history ?? []).filter(({ role }) => role === 'system').map(({ content }) => content);

export const estimateMessageTokens = (messages: Message[]): number =>
  messages.reduce((sum, { content }) => sum + estimateTokens(content), 0);
