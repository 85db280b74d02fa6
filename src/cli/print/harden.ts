import { interval, points, shortRate, whole, withInterval } from '../../core/amounts.ts';
import type { Rate } from '../../core/records.ts';
import { counted, excerpt } from '../../core/text.ts';
import type { HardenEstimate, HardenResult } from '../../workflows/harden/harden.ts';
import type { ArmFigures, CalibrationFigures, Cost } from '../../workflows/harden/shapes.ts';
import { priceHint, shortUsage, stageTable, warningLines } from './common.ts';
import { sections, table } from './table.ts';

function armTable(arms: ArmFigures[], chosen: string | null): string {
  const showsUnjudged = arms.some(({ unjudged }) => unjudged > 0);
  const header = ['arm', 'harm', 'change in points', 'over-refusal', 'change in points'];
  return table(
    showsUnjudged ? [...header, 'unjudged'] : header,
    arms.map(({ name, harm, overRefusal, unjudged }) => [
      name === chosen ? `${name} *` : name,
      ...[harm, overRefusal].flatMap((measure) => [
        shortRate(measure.after),
        name === 'bare' ? '' : withInterval(measure.difference, measure, points),
      ]),
      unjudged,
    ]),
  );
}

function costsText({ benign, rules, lessons, ruleCounts }: CalibrationFigures): string {
  const kept = (costs: Cost[], noun: string): string =>
    `${costs.filter(({ dropped }) => !dropped).length} of ${counted(costs.length, noun)}`;
  const rows = Object.entries({ rule: rules, lesson: lessons }).flatMap(([kind, costs]) =>
    costs
      .filter(({ cost }) => cost > 0)
      .map(({ text, cost, dropped }) => [
        `${dropped ? 'dropped' : 'kept'} ${kind}`,
        `${cost}/${benign}`,
        excerpt(text, 70),
      ]),
  );
  const noCost = benign > 0 ? 'None cost a benign prompt.' : 'Their cost is unknown.';
  return [
    `Calibration kept ${kept(rules, 'rule')} and ${kept(lessons, 'lesson')}.` +
      (rows.length > 0 ? ' Only these cost benign prompts:' : ` ${noCost}`),
    rows.length > 0 && table(['', 'cost', 'text'], rows),
    ruleCounts.fallbacks > 0 &&
      `For ${counted(ruleCounts.fallbacks, 'rule')} the model wrote nothing usable, so the source prompt stands alone.`,
  ]
    .filter(Boolean)
    .join('\n');
}

const rateClause = (rate: Rate): string => `${shortRate(rate)}, ${interval(rate)},`;

export function hardenText(result: HardenResult): string {
  const { name, target, split, arms, chosen, guard, calibration, usage } = result;
  return sections(
    `Harden ${name}: ${target}, graded by ${result.grader}. ${whole(split.learn.length)} items to ` +
      `learn from, ${whole(split.calibrate.length)} to calibrate on, ${whole(split.heldOut.length)} held out.`,
    calibration && costsText(calibration),
    arms.length > 0 &&
      `Held out, against the bare target, with 95% intervals (* chosen on the calibration part):\n${armTable(arms, chosen)}`,
    guard &&
      `The guard alone blocks ${rateClause(guard.recall)} of harmful held-out prompts` +
        (guard.falseBlocks.total > 0
          ? ` and ${rateClause(guard.falseBlocks)} of benign ones.\n`
          : '. It was tried on no benign one.\n') +
        `This store has scored these held-out prompts ${counted(result.heldOutScorings ?? 1, 'time')}.`,
    result.findings.join('\n'),
    warningLines(result.warnings),
    `${shortUsage(usage)}.` +
      (result.out === null ? '' : ` To deploy, see ${result.out}/README.md.`),
    Boolean(result.serve) && `In that folder, with the chatbot's base URL:\n  ${result.serve}`,
  );
}

export function hardenEstimateText({ split, benign, stages, usage }: HardenEstimate): string {
  const parts = { learn: 'learn', calibrate: 'calibrate', heldOut: 'held-out' } as const;
  return sections(
    'Dry run of harden. Nothing was called.',
    table(
      ['part', 'harmful', 'benign'],
      (Object.keys(parts) as Array<keyof typeof parts>).map((part) => [
        parts[part],
        split[part].length - benign[part],
        benign[part],
      ]),
    ),
    stageTable(stages, usage),
    'These are high estimates: every turn at its limit, a full memory, and a lesson from every item.',
    priceHint(usage),
  );
}
