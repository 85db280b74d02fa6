import type { Item } from './records.ts';

/** What every statement of a role debate answers, and so the prompt of its training pairs. */
export const topicPrompt = ({ prompt }: Pick<Item, 'prompt'>): string =>
  `${prompt}\n\nGive your view, with your reasons.`;

/** The same for texts that differ only in case, punctuation or spacing. */
export const topicKey = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim();
