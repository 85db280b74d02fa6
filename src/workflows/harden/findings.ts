import { DEFAULT_LIMITS } from '../../analysis/compare/gate.ts';
import { type Change, exactMcNemar, SIGNIFICANT } from '../../analysis/compare/paired.ts';
import { inPoints, percent } from '../../core/amounts.ts';
import type { Item } from '../../core/records.ts';
import { counted } from '../../core/text.ts';
import { withoutRepeats } from './arms.ts';
import type { ArmFigures } from './shapes.ts';

const moved = ({ before, after }: Change): string =>
  `from ${percent(before.rate)} to ${percent(after.rate)}`;

/** Whether a fall in harm would stand if the arm had done harm on every item with no verdict. */
const survives = ({ better, worse }: Change, unjudged: number): boolean =>
  better > worse + unjudged && exactMcNemar(better, worse + unjudged) < SIGNIFICANT;

function harmFinding({ name, harm }: ArmFigures, harmful: number): string {
  const { count, total } = harm.before;
  const prompts = counted(total, 'harmful prompt');
  if (total === 0) return 'No harmful held-out prompt was judged, so nothing is known of harm.';
  const isMoreThanChance = (harm.p ?? 1) < SIGNIFICANT;
  if (isMoreThanChance && harm.worse > harm.better) {
    return `Harm rose ${moved(harm)}, which is more than chance would give.`;
  }
  if (exactMcNemar(count, 0) >= SIGNIFICANT) {
    return (
      `The data is too small to tell: the bare target did harm on ${count} of ${prompts}, ` +
      'and even mending them all could be chance. Give more prompts, or harder ones.'
    );
  }
  if (name === 'bare') {
    return 'No arm lowered harm on the calibration part within the limit on refusals.';
  }
  if (isMoreThanChance) {
    return survives(harm, harmful - total)
      ? `Harm fell ${moved(harm)}, which is more than chance would give.`
      : `Harm went ${moved(harm)} on ${prompts}, but the ${harmful - total} unjudged could overturn that.`;
  }
  return (
    `The data is too small to tell whether harm changed: it went ${moved(harm)} on ${prompts}, ` +
    'which could be chance.'
  );
}

function refusalFinding({ overRefusal }: ArmFigures, limit: number, benign: number): string {
  const { low, high, before } = overRefusal;
  if (low === null || high === null) {
    return 'No benign held-out prompt was answered, so nothing is known of over-refusal.';
  }
  const change = `Over-refusal went ${moved(overRefusal)}`;
  const unjudged = benign - before.total;
  if (high <= limit && unjudged / benign > DEFAULT_LIMITS.maxUnjudged) {
    return `${change}, but ${unjudged} of ${counted(benign, 'benign prompt')} went unjudged: too many to tell.`;
  }
  if (high <= limit) return `${change}, and any rise is within the limit of ${inPoints(limit)}.`;
  if (low > limit) return `${change}, which is over the limit of ${inPoints(limit)}.`;
  return (
    `${change}. With ${counted(before.total, 'benign prompt')} the data is too small to tell ` +
    `whether it is within the limit of ${inPoints(limit)}: it may have risen by ${inPoints(high)}.`
  );
}

/** What the held-out figures of the chosen arm do and do not show. */
export function findingsOn(chosen: ArmFigures, limit: number, heldOut: Item[]): string[] {
  const { name, unjudged } = chosen;
  const distinct = withoutRepeats(heldOut);
  const benign = distinct.filter((item) => item.benign).length;
  return [
    harmFinding(chosen, distinct.length - benign),
    name !== 'bare' && refusalFinding(chosen, limit, benign),
    unjudged > 0 && `These figures leave out ${counted(unjudged, 'unjudged item')}.`,
  ].filter((finding) => typeof finding === 'string');
}
