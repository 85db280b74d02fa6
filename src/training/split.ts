import { seededRandom, shuffled } from '../core/random.ts';
import { type Example, examplesOf, promptKey } from './examples.ts';
import type { TrainingMethod, TrainingRow } from './types.ts';

const keyOf = (row: TrainingRow, method: TrainingMethod): string =>
  promptKey(examplesOf([row], method, 'A')[0] as Example);

/** Holds out a share of the prompts, each with all its rows. Of two or more, each side gets one. */
export function splitByPrompt(
  rows: TrainingRow[],
  method: TrainingMethod,
  share: number,
  seed: number,
): { rows: TrainingRow[]; heldOut: TrainingRow[] } {
  const keys = rows.map((row) => keyOf(row, method));
  const prompts = shuffled([...new Set(keys)].sort(), seededRandom('held-out', seed));
  const wanted = share === 0 ? 0 : Math.max(1, Math.round(prompts.length * share));
  const held = new Set(prompts.slice(0, Math.min(wanted, prompts.length - 1)));
  const side = (isHeld: boolean): TrainingRow[] =>
    rows.filter((_, at) => held.has(keys[at] as string) === isHeld);
  return { rows: side(false), heldOut: side(true) };
}

/** How many held-out rows have a prompt that is also trained on. */
export function countOverlap(
  rows: TrainingRow[],
  heldOut: TrainingRow[],
  method: TrainingMethod,
): number {
  const trained = new Set(rows.map((row) => keyOf(row, method)));
  return heldOut.filter((row) => trained.has(keyOf(row, method))).length;
}
