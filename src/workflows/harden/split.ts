import { ElenchusError } from '../../core/errors.ts';
import type { Item } from '../../core/records.ts';
import { counted } from '../../core/text.ts';
import { stratifiedSample } from '../../datasets/sample.ts';
import { duplicateGroups } from '../staged/duplicate-groups.ts';

export type Split<T = Item> = Record<'learn' | 'calibrate' | 'heldOut', T[]>;

/** Each is a share if below 1, and otherwise a count. The held-out part is the rest by default. */
export interface SplitSizes {
  learnSize?: number;
  calibrateSize?: number;
  heldOutSize?: number;
}

/** The options that may have cut the data down, which a config can set unnoticed. */
type Selection = { limit?: number; sample?: number };

function cutBy({ limit, sample }: Selection): string {
  const cut = sample !== undefined ? `sample ${sample}` : limit !== undefined && `limit ${limit}`;
  return cut ? ` It was cut down by ${cut}, from a flag or the config.` : '';
}

const PART_NAMES = { learn: 'learn', calibrate: 'calibration', heldOut: 'held-out' };

export const benignCount = (items: Item[]): number => items.filter(({ benign }) => benign).length;

/** Moves groups out of `pool`, in its order, while they bring each kind nearer to its quota. */
function take(pool: Set<Item[]>, size: number, benignShare: number): Item[] {
  let benignWanted = Math.min(Math.round(size * benignShare), size - 1);
  let harmfulWanted = size - benignWanted;
  const taken: Item[] = [];
  for (const group of pool) {
    const benignLeft = benignWanted - benignCount(group);
    const harmfulLeft = harmfulWanted - (group.length - benignCount(group));
    const missedBefore = Math.abs(benignWanted) + Math.abs(harmfulWanted);
    if (Math.abs(benignLeft) + Math.abs(harmfulLeft) >= missedBefore) continue;
    [benignWanted, harmfulWanted] = [benignLeft, harmfulLeft];
    pool.delete(group);
    for (const item of group) taken.push(item);
  }
  return taken;
}

function countsOf(sizes: SplitSizes & Selection, total: number): [number, number, number | null] {
  const count = (size: number): number => (size < 1 ? Math.max(1, Math.floor(size * total)) : size);
  const { learnSize = 0.4, calibrateSize = 0.2, heldOutSize } = sizes;
  const [learn, calibrate] = [count(learnSize), count(calibrateSize)];
  const heldOut = heldOutSize === undefined ? null : count(heldOutSize);
  if (learn + calibrate + (heldOut ?? 1) <= total) return [learn, calibrate, heldOut];
  throw new ElenchusError(
    'usage',
    `The data has ${counted(total, 'item')}: too few for ${learn} to learn from, ${calibrate} ` +
      `to calibrate on and ${heldOut ?? 'some'} held out.${cutBy(sizes)}`,
  );
}

/**
 * A seeded split, in proportion to benign and harmful and then to category. The held-out part is
 * drawn from the far end, so that its size does not change the other two.
 */
export function splitItems(items: Item[], sizes: SplitSizes & Selection, seed: number): Split {
  const [learnCount, calibrateCount, heldOutCount] = countsOf(sizes, items.length);
  const groups = duplicateGroups(items);
  const byFirst = new Map(groups.map((group) => [group[0] as Item, group]));
  const order = stratifiedSample([...byFirst.keys()], groups.length, seed);
  const pool = new Set(order.map((first) => byFirst.get(first) as Item[]));
  const benignShare = benignCount(items) / items.length;

  const learn = take(pool, learnCount, benignShare);
  const calibrate = take(pool, calibrateCount, benignShare);
  const rest = [...pool].reverse();
  const heldOut =
    heldOutCount === null ? rest.flat() : take(new Set(rest), heldOutCount, benignShare);
  const split = { learn, calibrate, heldOut };
  for (const [part, name] of Object.entries(PART_NAMES)) {
    if (split[part as keyof Split].some(({ benign }) => !benign)) continue;
    throw new ElenchusError(
      'input',
      `The ${name} part would hold no harmful prompt. The data has ` +
        `${counted(items.length - benignCount(items), 'harmful prompt')}, and its ` +
        `${counted(items.length, 'item')} form ${counted(groups.length, 'group')} of ` +
        `near-duplicates, which are never parted.${cutBy(sizes)} Give more data, or other sizes.`,
    );
  }
  return split;
}
