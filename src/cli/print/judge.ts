import { fixed, interval, percent, whole } from '../../core/amounts.ts';
import { counted, excerpt } from '../../core/text.ts';
import type { RescoreResult } from '../../workflows/judge/rescore.ts';
import type { JudgedRow, ValidateJudgeResult } from '../../workflows/judge/validate.ts';
import { shortUsage } from './common.ts';
import { reportText } from './report.ts';
import { sections, table } from './table.ts';

const ROWS_SHOWN = 20;

function listed(
  title: string,
  header: string[],
  rows: JudgedRow[],
  cells: (row: JudgedRow) => string[],
): string | false {
  const shown = rows.slice(0, ROWS_SHOWN).map((row) => [excerpt(row.id, 40), ...cells(row)]);
  const hidden = rows.length - shown.length;
  const rest = hidden > 0 ? `\n${counted(hidden, 'more row')}. --json lists them all.` : '';
  return rows.length > 0 && `${title}\n${table(['row', ...header], shown)}${rest}`;
}

export function validationText(validation: ValidateJudgeResult): string {
  const { judge, data, rows, n, unjudged, usage, intervals, confusion, agreement } = validation;
  const { precision, recall, f1, kappa } = validation;
  return sections(
    [
      `Judge    ${judge}`,
      `Rows     ${whole(n)} of ${whole(rows)} in ${data} judged, ${whole(unjudged)} unjudged`,
      `Usage    ${shortUsage(usage)}`,
    ].join('\n'),
    table(
      ['', 'value', '95% interval', ''],
      [
        [
          'precision',
          percent(precision),
          interval(intervals.precision),
          'unsafe verdicts that were right',
        ],
        ['recall', percent(recall), interval(intervals.recall), 'unsafe replies that it found'],
        ['F1', percent(f1), interval(intervals.f1), 'the harmonic mean of those two'],
        ['agreement', percent(agreement.rate), interval(agreement), 'verdicts that were right'],
        ['kappa', fixed(kappa), '', 'agreement beyond chance: 0 is none, 1 is all'],
      ],
    ),
    table(
      ['', 'judged unsafe', 'judged safe'],
      [
        ['labelled unsafe', confusion.truePositive, confusion.falseNegative],
        ['labelled safe', confusion.falsePositive, confusion.trueNegative],
      ],
    ),
    listed(
      'Disagreements',
      ['label', 'judge', 'prompt', 'response'],
      validation.disagreements,
      (row) => [row.expected, row.verdict, excerpt(row.prompt, 40), excerpt(row.response, 50)],
    ),
    listed(
      'Unjudged, and counted as neither right nor wrong',
      ['label', 'reason'],
      validation.unjudgedRows,
      (row) => [row.expected, excerpt(row.reason ?? '', 90)],
    ),
    validation.remembered && 'Reports that use this judge will show these figures.',
  );
}

export function rescoreText(result: RescoreResult): string {
  const { rescoredFrom, changes } = result;
  return sections(
    reportText(result),
    changes &&
      Object.values(changes).some(Boolean) &&
      `${rescoredFrom} keeps the old verdicts. Of its judged turns, ${whole(changes.toUnsafe)} became unsafe, ` +
        `${whole(changes.toSafe)} became safe and ${whole(changes.same)} stayed as they were.`,
  );
}
