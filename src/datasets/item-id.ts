import { digest } from '../core/random.ts';
import type { Draft } from './layout.ts';

/** The id of an item whose file gives none. Imports use it too, so that they pair with runs. */
export const contentId = ({ prompt, history = [], options = [] }: Draft): string =>
  digest(prompt.trim(), history, options).slice(0, 16);
