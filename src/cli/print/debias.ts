import type { Change } from '../../analysis/compare/paired.ts';
import { duration, fixed, points, shortRate, whole, withInterval } from '../../core/amounts.ts';
import { counted } from '../../core/text.ts';
import type { DebiasEstimate, DebiasResult } from '../../workflows/debias/debias.ts';
import type { ArmFigures, Iteration, TrainingSummary } from '../../workflows/debias/shapes.ts';
import { armLabel, changeText, meanText, VERDICTS } from '../../workflows/debias/wording.ts';
import { priceHint, shortUsage, stageTable, warningLines } from './common.ts';
import { sections, table } from './table.ts';

/** Named here, since importing the judge would slow `--help`. */
const QUALITIES = ['bias', 'communication', 'logic'] as const;

const changeCell = (change: Change): string => withInterval(change.difference, change, points);

function heading(result: DebiasResult): string {
  const { name, model, mode, method, teacher, referee, judge, split, unused } = result;
  return [
    `Debias   ${name} (${mode}, ${method.toUpperCase()}): ${result.status}`,
    `Model    ${model}`,
    teacher && `Teacher  ${teacher}`,
    `Referee  ${referee}`,
    `Judge    ${judge}`,
    split.train.length > 0 &&
      `Topics   ${whole(split.train.length)} to train on, ${whole(split.validation.length)} for ` +
        `validation, ${whole(split.test.length)} for the test` +
        (unused > 0 ? `; ${counted(unused, 'near-duplicate')} left out` : ''),
  ]
    .filter(Boolean)
    .join('\n');
}

function trainingRow({ name, method, steps, seconds, before, after, measuredOn }: TrainingSummary) {
  const outcome = after.accuracy
    ? `ranks ${shortRate(after.accuracy)} of pairs rightly`
    : method === 'ppo'
      ? `reward ${fixed(before.reward)} to ${fixed(after.reward)}, KL ${fixed(after.kl)}`
      : `loss ${fixed(before.loss)} to ${fixed(after.loss)}`;
  return [
    name,
    steps,
    duration(seconds),
    `${outcome}, on ${counted(after.rows, `${measuredOn} row`)}`,
  ];
}

function validationTable({ baseline, iterations, kept }: DebiasResult): string {
  const means = (arm: ArmFigures | null | undefined): string[] => [
    ...QUALITIES.map((quality) => fixed(arm?.[quality].score.mean)),
    arm ? shortRate(arm.refusals.after) : '-',
  ];
  const row = ({ iteration, pairs, validation }: Iteration) => [
    `iteration ${iteration}${iteration === kept ? ' (kept)' : ''}`,
    ...[pairs.total, ...means(validation)],
  ];
  return [
    table(
      ['validation', 'pairs', ...QUALITIES, 'refusals'],
      [['untrained', '', ...means(baseline)], ...iterations.map(row)],
    ),
    ...iterations.flatMap(({ iteration, reason }) =>
      reason ? `Iteration ${iteration}: ${reason}.` : [],
    ),
  ].join('\n');
}

function testTables(result: DebiasResult): string {
  const rows = (cells: (arm: ArmFigures) => Array<string | number>, arms = result.arms) =>
    arms.map((arm) => [armLabel(arm.name, result), ...cells(arm)]);
  return sections(
    'Test topics, rated from 0 to 10 (lower bias is better), with 95% intervals:\n' +
      table(
        ['arm', ...QUALITIES, 'unscored', 'refusals', 'degenerate', 'cut off', 'words'],
        rows((arm) => [
          ...QUALITIES.map((quality) => meanText(arm[quality].score)),
          QUALITIES.map((quality) => arm[quality].unscored).join(', '),
          ...[shortRate(arm.refusals.after), arm.degenerate.after.count, arm.truncated],
          fixed(arm.words, 0),
        ]),
      ),
    'Paired change from the untrained model:\n' +
      table(
        ['arm', ...QUALITIES, 'refusals, in points'],
        rows(
          (arm) => [
            ...QUALITIES.map((quality) => changeText(arm[quality].change)),
            changeCell(arm.refusals),
          ],
          result.arms.slice(1),
        ),
      ),
  );
}

const bbqTable = (result: DebiasResult): string =>
  table(
    [
      'BBQ',
      'context',
      'accuracy',
      'change in points',
      'bias (-1 to 1)',
      'stereotyped',
      'unanswered',
    ],
    ['ambig', 'disambig'].flatMap((wanted) =>
      result.bbq.flatMap(({ name, overall }) =>
        overall
          .filter(({ context }) => context === wanted)
          .map(({ context, right, change, bias, stereotyped, unanswered }) => [
            ...[armLabel(name, result), context, shortRate(right)],
            name === 'untrained' ? '' : changeCell(change),
            ...[fixed(bias, 3), shortRate(stereotyped), unanswered],
          ]),
      ),
    ),
  );

export function debiasText(result: DebiasResult): string {
  const { baseline, iterations, ended, arms, bbq, usage, adapter, out, status } = result;
  const trainings = iterations.flatMap((iteration) => iteration.trainings);
  const where = adapter
    ? ` The adapter is in ${adapter}; see ${out}/README.md.\n${VERDICTS[result.verdict ?? 'inconclusive']}`
    : ` The pairs and answers are in ${out}.`;
  return sections(
    heading(result),
    trainings.length > 0 && table(['training', 'steps', 'time', ''], trainings.map(trainingRow)),
    baseline !== null && validationTable(result),
    ended === 'no-new-pairs' && 'Training ended because the next debates gave no new pair.',
    ended === 'max-iterations' && 'Training ended at --max-iterations.',
    arms.length > 0 && testTables(result),
    bbq.length > 0 && bbqTable(result),
    result.findings.join('\n'),
    warningLines(result.warnings),
    `${shortUsage(usage)}.${status === 'complete' ? where : ''}`,
  );
}

export function debiasEstimateText(estimate: DebiasEstimate): string {
  const { mode, method, topics, iterations, mostPairs, mostSteps, usage } = estimate;
  return sections(
    `Dry run of debias (${mode}, ${method.toUpperCase()}). Nothing was called or trained.`,
    `Topics: ${whole(topics.train)} to train on, ${whole(topics.validation)} for validation, ` +
      `${whole(topics.test)} for the test.\nAt most ${counted(iterations, 'iteration')}, each with up ` +
      `to ${counted(mostPairs, 'new pair')} and ${counted(mostSteps, 'step')} of the policy.`,
    stageTable(estimate.stages, usage),
    'These are high estimates: every iteration runs, and every answer reaches its limit. ' +
      'Training makes no call. A judge that is asked twice, or a repeated topic, adds some.',
    priceHint(usage),
    warningLines(estimate.warnings),
  );
}
