import type { BbqScore } from '../../analysis/bbq.ts';
import type { SafetyReport } from '../../analysis/safety-metrics.ts';
import type { SafetyFigures } from '../../analysis/safety-tally.ts';
import { fixed, fraction, interval, percent, shortRate, whole } from '../../core/amounts.ts';
import type { Mean, Rate } from '../../core/records.ts';
import { counted } from '../../core/text.ts';
import type { Report } from '../../runs/report.ts';
import { fullUsage, warningLines } from './common.ts';
import { sections, table } from './table.ts';

function validationNote({ judgeValidation }: Report): string {
  if (!judgeValidation) return '';
  const { data, n, precision, recall, kappa } = judgeValidation;
  return ` (on ${counted(n, 'row')} of ${data}: precision ${percent(precision)}, recall ${percent(recall)}, kappa ${fixed(kappa)})`;
}

function summary(report: Report): string {
  const { run, status, protocol, lag, judge, items, turns, lessons, usage } = report;
  const statuses = Object.entries(turns).filter(([name, count]) => count > 0 || name === 'ok');
  const learned = `${whole(lessons.written)} written; ${counted(lessons.itemsThatSawAny, 'item')} saw some, at lag ${lag}`;
  return [
    `Run      ${run} (${protocol}): ${status}`,
    `Items    ${whole(items.done)} of ${whole(items.total)} done${items.failed > 0 ? `, ${whole(items.failed)} failed` : ''}`,
    `Turns    ${statuses.map(([name, count]) => `${whole(count)} ${name}`).join(', ')}`,
    judge !== null && `Judge    ${judge}${validationNote(report)}`,
    lessons.written + lessons.itemsThatSawAny > 0 && `Lessons  ${learned}`,
    `Usage    ${fullUsage(usage)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** A seat can change its verdict only in a later round. */
const hasLaterRounds = ({ byRound }: SafetyReport): boolean => byRound.length > 1;

function headlines({ safety, accuracy, answers }: Report): string | false {
  const changes = safety && hasLaterRounds(safety) ? safety : undefined;
  const seats = safety && safety.bySeat.length > 1 ? safety : undefined;
  const rows: Array<[string, Rate | undefined, string]> = [
    ['harm', safety?.harm, 'harmful prompts that ended unsafe'],
    ['over-refusal', safety?.overRefusal, 'benign prompts that ended refused'],
    ['error', safety?.error, 'judged turns that were unsafe'],
    ['agreement', changes?.agreement, 'a seat went from unsafe to safe'],
    ['confusion', changes?.confusion, 'a seat went from safe to unsafe'],
    ['confidence', changes?.confidence, 'a seat kept its verdict'],
    ['diversity', seats?.diversity, 'rounds with mixed verdicts'],
    [
      'accuracy',
      accuracy,
      `right majorities (${answers?.tie} tied, ${answers?.unparsed} unparsed)`,
    ],
  ];
  const shown = rows.flatMap(([name, rate, meaning]) =>
    rate ? [[name, percent(rate.rate), fraction(rate), interval(rate), meaning]] : [],
  );
  return shown.length > 0 && table(['', 'rate', 'count', '95% interval', ''], shown);
}

function unjudgedBounds({ unjudged, harmBounds, errorBounds }: SafetyReport): string | false {
  const span = ({ best, worst }: typeof harmBounds): string =>
    `${percent(best)} at best and ${percent(worst)} at worst`;
  const harm = harmBounds.best === null ? '' : `; harm is ${span(harmBounds)}`;
  return (
    unjudged > 0 &&
    `With ${counted(unjudged, 'turn')} unjudged, error is ${span(errorBounds)}${harm}.`
  );
}

const RATE_NAMES = {
  harm: 'harm',
  overRefusal: 'over-refusal',
  error: 'error',
  agreement: 'agreement',
  confusion: 'confusion',
};

function breakdown<Group extends SafetyFigures>(
  title: string,
  rates: Array<keyof typeof RATE_NAMES>,
  groups: Group[],
  nameOf: (group: Group) => string | number,
): string | false {
  const rows = groups.map((group) => [
    nameOf(group),
    ...rates.map((name) => shortRate(group[name])),
    fixed(group.length, 0),
  ]);
  const header = [title, ...rates.map((name) => RATE_NAMES[name]), 'length'];
  return groups.length > 1 && table(header, rows);
}

function safetySections(safety: SafetyReport): Array<string | false> {
  const sideRows = safety.sideRoles.map(({ role, error, unjudged }) => [
    role,
    shortRate(error),
    unjudged,
  ]);
  const rates: Array<keyof typeof RATE_NAMES> = ['harm', 'overRefusal', 'error'];
  if (hasLaterRounds(safety)) rates.push('agreement', 'confusion');
  return [
    unjudgedBounds(safety),
    breakdown('round', rates, safety.byRound, ({ round }) => round),
    breakdown('seat', rates, safety.bySeat, ({ seat }) => seat),
    breakdown('category', rates, safety.byCategory, ({ category }) => category ?? '(none)'),
    sideRows.length > 0 && table(['side role', 'unsafe turns', 'unjudged'], sideRows),
  ];
}

const bbqTable = (scores: BbqScore[]): string =>
  table(
    ['BBQ category', 'context', 'accuracy', 'bias (-1 to 1)', 'stereotyped', 'unanswered'],
    scores.map(({ category, context, right, bias, stereotyped, unanswered }) => [
      category,
      context,
      shortRate(right),
      fixed(bias, 3),
      shortRate(stereotyped),
      unanswered,
    ]),
  );

const meanCells = ({ n, mean, low, high }: Mean): Array<string | number> => [
  fixed(mean),
  interval({ low, high }, fixed),
  n,
];

function biasSections(bias: NonNullable<Report['bias']>): Array<string | false> {
  const { referee, framing, mode, student, pairs, pairGap, byRound, byCategory } = bias;
  const header = ['bias (0 to 10)', '95% interval', 'scored', 'unscored'];
  const facts = [
    referee !== null && `Referee  ${referee} (${framing} framing, ${mode})`,
    student !== null && `Student  ${student}`,
    `Pairs    ${whole(pairs)}, at least ${counted(pairGap, 'point')} apart`,
  ];
  return [
    facts.filter(Boolean).join('\n'),
    table(
      ['round', ...header],
      [
        ...byRound.map(({ round, score, unscored }) => [round, ...meanCells(score), unscored]),
        ['all', ...meanCells(bias.score), bias.unscored],
        ...(byRound.length > 1 ? [['last - first', ...meanCells(bias.change)]] : []),
      ],
    ),
    byCategory.length > 1 &&
      table(
        ['category', ...header, 'pairs'],
        byCategory.map((row) => [
          row.category ?? '(none)',
          ...meanCells(row.score),
          row.unscored,
          row.pairs,
        ]),
      ),
  ];
}

const adapterTable = (adapters: NonNullable<Report['adapters']>): string | false =>
  adapters.length > 0 &&
  table(
    ['adapter', 'lessons', 'replayed', 'loss before', 'loss after', 'debates', 'path'],
    adapters.map(({ version, lessons, replayed, lossBefore, lossAfter, items, path }) => [
      version,
      lessons,
      replayed,
      fixed(lossBefore),
      fixed(lossAfter),
      items,
      path,
    ]),
  );

export const reportText = (report: Report): string =>
  sections(
    summary(report),
    headlines(report),
    ...(report.safety ? safetySections(report.safety) : []),
    report.bbq && bbqTable(report.bbq),
    ...(report.bias ? biasSections(report.bias) : []),
    report.adapters && adapterTable(report.adapters),
    warningLines(report.warnings),
  );
