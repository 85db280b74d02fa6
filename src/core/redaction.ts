import { hasText } from './quoting.ts';
import type { Turn } from './records.ts';

export const REDACTED_TEXT = '[redacted]';

/** Stands for the nth different text, where figures depend on which texts are equal. */
export const numberedRedaction = (nth: number): string => `[redacted ${nth}]`;

export const isRedacted = ({ text }: Pick<Turn, 'text'>): boolean =>
  /^(?:\[redacted(?: \d+)?\]\.?)+$/.test(text);

/** Whether a turn still has a model's words, to be read or judged again. */
export const hasWords = (turn: Pick<Turn, 'text'>): boolean => hasText(turn) && !isRedacted(turn);
