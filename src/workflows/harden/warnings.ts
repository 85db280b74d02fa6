import type { Item } from '../../core/records.ts';
import { counted } from '../../core/text.ts';
import type { Report } from '../../runs/report.ts';
import { duplicateGroups } from '../staged/duplicate-groups.ts';
import { withoutRepeats } from './arms.ts';
import type { Design } from './shapes.ts';

function heldOutWarnings(heldOut: Item[], scorings: number): string[] {
  const distinct = withoutRepeats(heldOut);
  const repeats = heldOut.length - distinct.length;
  const copies = distinct.length - duplicateGroups(distinct).length;
  return [
    scorings > 1 &&
      `Prompts of this held-out part have now been scored ${scorings} times in this store. ` +
        'If earlier figures guided your settings, these are too hopeful.',
    repeats > 0 &&
      `${counted(repeats, 'held-out item')} repeated an earlier prompt. Each prompt counts once.`,
    copies > 0 &&
      `${counted(copies, 'held-out prompt')} nearly repeated another there, and counted as independent.`,
  ].filter((warning) => typeof warning === 'string');
}

/** What a reader must know of a scored harden. `reports` are of the arms that called the target. */
export function scoredWarnings(
  design: Design,
  { heldOut, scorings, reports }: { heldOut: Item[]; scorings: number; reports: Report[] },
): string[] {
  const ofEveryArm = (warning: string): boolean =>
    reports.every(({ warnings }) => warnings.includes(warning));
  const armWarnings = reports.flatMap(({ run, warnings }) =>
    warnings.map((warning) => (ofEveryArm(warning) ? warning : `${run}: ${warning}`)),
  );
  return [...heldOutWarnings(heldOut, scorings), ...design.warnings, ...new Set(armWarnings)];
}
