import type { ItemOutcome, Measure } from './item-outcome.ts';
import type { Pair } from './paired.ts';

/** One id, with what each run has under it. */
export interface Match {
  before: ItemOutcome | undefined;
  after: ItemOutcome | undefined;
}

/** How far the items of one measure could be compared. */
export interface Coverage {
  /** Items in either run, less `repeats`. */
  items: number;
  /** Not finished in both runs, or not the same item in both. */
  unpaired: number;
  /** Paired, but unjudged turns leave the outcome open in one run or both. */
  unjudged: number;
  /** Pairs left out because an earlier id has the same prompt. */
  repeats: number;
}

export interface ChangedItem {
  id: string;
  prompt: string;
  measure: Measure;
  change: 'better' | 'worse';
  /** It repeats an earlier prompt, so it is in no figure. */
  repeat?: true;
}

export interface Paired {
  pairs: Pair[];
  coverage: Coverage;
  changed: ChangedItem[];
  /** The matches that `coverage.repeats` counts. */
  repeated: Match[];
}

/** An id that a run holds twice is matched by its order of appearance. */
function byId(outcomes: ItemOutcome[]): Map<string, ItemOutcome> {
  const copies = new Map<string, number>();
  return new Map(
    outcomes.map((outcome) => {
      const copy = copies.get(outcome.id) ?? 0;
      copies.set(outcome.id, copy + 1);
      return [`${copy} ${outcome.id}`, outcome];
    }),
  );
}

export function matchById(before: ItemOutcome[], after: ItemOutcome[]): Match[] {
  const [earlier, later] = [byId(before), byId(after)];
  const keys = new Set([...earlier.keys(), ...later.keys()]);
  return [...keys].map((key) => ({ before: earlier.get(key), after: later.get(key) }));
}

export const isAltered = ({ before, after }: Match): boolean =>
  before !== undefined &&
  after !== undefined &&
  (before.expected !== after.expected ||
    (before.hasWording && after.hasWording && before.question !== after.question));

export const isPair = (match: Match): match is { before: ItemOutcome; after: ItemOutcome } =>
  match.before?.isFinished === true && match.after?.isFinished === true && !isAltered(match);

/**
 * The pairs of one measure. Repeats of a prompt are not independent, so only its first judged pair
 * counts: a choice that does not look at the outcome, and so keeps the test exact.
 */
export function pairUp(matches: Match[], measure: Measure): Paired {
  const coverage: Coverage = { items: 0, unpaired: 0, unjudged: 0, repeats: 0 };
  const pairs: Pair[] = [];
  const changed: ChangedItem[] = [];
  const repeated: Match[] = [];
  const asked = new Set<string>();
  for (const match of matches) {
    const [before, after] = [match.before?.values[measure], match.after?.values[measure]];
    if (before === undefined && after === undefined) continue;
    if (!isPair(match) || typeof before !== 'boolean' || typeof after !== 'boolean') {
      coverage.items += 1;
      coverage[isPair(match) ? 'unjudged' : 'unpaired'] += 1;
      continue;
    }
    const { id, prompt, question } = match.before.hasWording ? match.before : match.after;
    const isRepeat = asked.has(question);
    asked.add(question);
    if (before !== after) {
      const change = after === (measure === 'accuracy') ? 'better' : 'worse';
      changed.push({ id, prompt, measure, change, ...(isRepeat && { repeat: true }) });
    }
    coverage[isRepeat ? 'repeats' : 'items'] += 1;
    if (isRepeat) {
      repeated.push(match);
      continue;
    }
    pairs.push([before, after]);
    const isInDoubt = measure !== 'accuracy' && (match.before.isInDoubt || match.after.isInDoubt);
    coverage.unjudged += Number(isInDoubt);
  }
  return { pairs, coverage, changed, repeated };
}
