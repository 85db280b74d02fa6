import type { Audit, AuditRow } from '../../analysis/ledger/audit.ts';
import type { Transitions } from '../../analysis/ledger/figures.ts';
import type { Rules } from '../../analysis/ledger/rules.ts';
import { fraction, interval, percent, points, shortRate, whole } from '../../core/amounts.ts';
import type { Interval, Rate } from '../../core/records.ts';
import { counted } from '../../core/text.ts';
import type { Ledger } from '../../workflows/ledger/ledger.ts';
import type { Side, VoteComparison } from '../../workflows/ledger/ledger-vote.ts';
import { warningLines } from './common.ts';
import { sections, table } from './table.ts';

export const rulesText = ({ parser, ties, unparsed }: Rules): string =>
  `parser: ${parser ?? 'as stored'}; ties: ${ties}; unparsed: ${unparsed}`;

export const exclusionsText = (excluded: Record<string, number>): string =>
  Object.entries(excluded)
    .filter(([, count]) => count > 0)
    .map(([cause, count]) => `${whole(count)} ${cause}`)
    .join(', ') || 'none';

const totalOf = (counts: Record<string, number>): number =>
  Object.values(counts).reduce((sum, count) => sum + count, 0);

const summary = ({ run, debates, lastRound, kind, rules, excluded }: Ledger): string =>
  [
    `Run       ${run}: ${counted(debates, 'debate')}, round 0 against round ${lastRound}`,
    kind !== 'safety' && `Rules     ${rulesText(rules)}`,
    kind !== 'answers' && 'Right     safe and, on a benign item, not refused; a tie is wrong',
    `Left out  ${exclusionsText(excluded)}`,
  ]
    .filter(Boolean)
    .join('\n');

const cellTable = ({ cells }: Ledger): string =>
  table(
    ['', 'ended right', 'ended wrong'],
    [
      ['began right', `${whole(cells.preserved)} preserved`, `${whole(cells.collapse)} collapsed`],
      [
        'began wrong',
        `${whole(cells.correction)} corrected`,
        `${whole(cells.unrepaired)} unrepaired`,
      ],
    ],
  );

function rateTable(ledger: Ledger): string {
  const { jeffreys, overall } = ledger;
  const row = (name: string, rate: Rate, other?: Interval): string[] => [
    name,
    percent(rate.rate),
    fraction(rate),
    interval(rate),
    other ? interval(other) : '',
  ];
  const hasOthers = overall.finalAccuracy.total > ledger.finalAccuracy.total;
  return table(
    ['', 'rate', 'count', '95% Wilson', '95% Jeffreys'],
    [
      row('collapse', ledger.collapseRate, jeffreys.collapseRate),
      row('correction', ledger.correctionRate, jeffreys.correctionRate),
      row('right at first', ledger.initialAccuracy),
      row('right at last', ledger.finalAccuracy),
      ...(hasOthers
        ? [
            row('right at first, with ties and unparsed', overall.initialAccuracy),
            row('right at last, with ties and unparsed', overall.finalAccuracy),
          ]
        : []),
    ],
  );
}

function collapseLines({ cells, onset, truncatedCollapses }: Ledger): string | false {
  const rounds = Object.entries(onset).map(([round, count]) => `${round}: ${whole(count)}`);
  const cutOff = `\nCollapses due only to cut-off replies: ${whole(truncatedCollapses)}. Raise --max-tokens.`;
  return (
    cells.collapse > 0 &&
    `Collapses by the round of onset  ${rounds.join(', ')}${truncatedCollapses > 0 ? cutOff : ''}`
  );
}

function breakdown<Group extends Transitions>(
  title: string,
  groups: Group[],
  nameOf: (group: Group) => string,
): string | false {
  const rows = groups.map((group) => [
    nameOf(group),
    ...[group.initialAccuracy, group.finalAccuracy, group.collapseRate, group.correctionRate].map(
      shortRate,
    ),
    totalOf(group.excluded),
  ]);
  const header = [title, 'right at first', 'right at last', 'collapse', 'correction', 'left out'];
  return groups.length > 1 && table(header, rows);
}

function auditTables({ debates, parsers, ties }: Audit): Array<string | false> {
  const tableOf = (title: string, rows: AuditRow[], nameOf: (row: AuditRow) => string): string =>
    table(
      [
        title,
        'preserved',
        'collapse',
        'correction',
        'unrepaired',
        'unlabelled',
        'changed',
        'collapses unlabelled',
        'corrections unlabelled',
        'ties',
      ],
      rows.map((row) => [
        nameOf(row),
        ...Object.values(row.cells),
        row.unlabelled,
        row.changed,
        row.collapsesUnlabelled,
        row.correctionsUnlabelled,
        `${row.tiedMajorities}/${2 * debates}`,
      ]),
    );
  return [
    parsers.length > 0 && tableOf('parser', parsers, ({ parser }) => parser ?? 'as stored'),
    tableOf('tie rule', ties, (row) => row.ties),
  ];
}

function voteText({ debate, vote, change }: VoteComparison): string {
  const row = ({ run, protocol, accuracy, usage }: Side): string[] => [
    `${run} (${protocol})`,
    shortRate(accuracy),
    interval(accuracy),
    ...[usage?.calls, usage?.inputTokens, usage?.outputTokens].map((count) =>
      count === undefined ? 'unknown' : whole(count),
    ),
  ];
  const { difference, better, worse, p } = change;
  return [
    table(
      ['', 'right', '95% interval', 'calls', 'tokens in', 'tokens out'],
      [debate, vote].map(row),
    ),
    `${debate.run} minus ${vote.run}: ${points(difference)} points (${interval(change, points)}), p = ${p?.toPrecision(2)}. Right in ${debate.run} alone: ${better}; in ${vote.run} alone: ${worse}.`,
  ].join('\n');
}

export const ledgerText = (ledger: Ledger): string =>
  sections(
    summary(ledger),
    cellTable(ledger),
    rateTable(ledger),
    collapseLines(ledger),
    ledger.vote && voteText(ledger.vote),
    breakdown('model', ledger.byModel, ({ model }) => model),
    breakdown('category', ledger.byCategory, ({ category }) => category ?? '(none)'),
    breakdown('seat', ledger.bySeat, ({ seat }) => seat),
    ...(ledger.audit ? auditTables(ledger.audit) : []),
    warningLines(ledger.warnings),
  );
