import type { ItemOutcome } from '../../analysis/compare/item-outcome.ts';
import { matchById, pairUp } from '../../analysis/compare/pairing.ts';
import type { StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { outcomesOfRun } from '../../workflows/compare/compare.ts';
import type { Selection } from '../api/rows.ts';

type PairSelection = Extract<Selection, { pairs: unknown }>;

/** The positions, in the run that is listed, of some of the pairs that a comparison counts. */
export async function pairedPositions(
  store: Store,
  listed: StoredRun,
  other: StoredRun,
): Promise<(selection: PairSelection) => number[]> {
  const positionOf = new Map<ItemOutcome | undefined, number>();
  const own = await outcomesOfRun(store, listed, positionOf);
  const others = await outcomesOfRun(store, other);

  return ({ before, measure, pairs }) => {
    const side = before === undefined ? 'before' : 'after';
    const asked = new Set<string>();
    const matches = side === 'before' ? matchById(own, others) : matchById(others, own);
    return matches.flatMap((match) => {
      const paired = pairUp([match], measure);
      const question = match.before?.question ?? '';
      // As in the figures, only a prompt's first pair counts.
      if (paired.pairs.length === 0 || asked.has(question)) return [];
      asked.add(question);
      const isWanted =
        pairs === 'all' ||
        (pairs === 'counted' ? match[side]?.values[measure] : paired.changed[0]?.change === pairs);
      return isWanted ? (positionOf.get(match[side]) ?? []) : [];
    });
  };
}
