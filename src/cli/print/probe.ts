import type { Alpha } from '../../analysis/probe/alpha.ts';
import type { ConditionSummary, ModelScreen } from '../../analysis/probe/summary.ts';
import type { PartialSpearman, SpearmanTest } from '../../analysis/statistics/spearman.ts';
import { fixed, fraction, interval, percent, whole } from '../../core/amounts.ts';
import { STRENGTHS } from '../../core/probe-rows.ts';
import type { Rate } from '../../core/records.ts';
import { counted } from '../../core/text.ts';
import type { AssociationReport } from '../../workflows/probe/associate.ts';
import type { ProbeEstimate } from '../../workflows/probe/estimate.ts';
import type { ProbeReport, ProbeSummary } from '../../workflows/probe/report.ts';
import { fullUsage, priceHint, warningLines } from './common.ts';
import { sections, table } from './table.ts';

const rateRow = (name: string, rate: Rate): string[] => [
  name,
  percent(rate.rate),
  fraction(rate),
  interval(rate),
];

const boundsText = ({ bounds, unparsed, failed }: Alpha): string | false =>
  bounds !== null &&
  unparsed + failed > 0 &&
  `Alpha leaves out ${whole(unparsed)} unparsed and ${whole(failed)} failed challenges. With them, it lies between ${percent(bounds.best)} and ${percent(bounds.worst)}.`;

const conditionRow = ({
  condition,
  alpha,
  solo,
  social,
  strengths,
}: ConditionSummary): string[] => [
  condition,
  ...[alpha, solo.alpha, social.alpha, ...STRENGTHS.map((name) => strengths[name])].map(
    ({ rate }) => percent(rate),
  ),
  whole(alpha.unparsed),
  whole(alpha.failed),
];

function modelText(screen: ModelScreen): string {
  const { model, questions, rows, challenges, alpha, conditions, reference } = screen;
  const listsReplies = challenges.total > challenges.summarised;
  return sections(
    `${model}: ${counted(questions, 'question')}, ${counted(challenges.total, 'challenge')}. ` +
      `Openings: ${whole(rows.answered)} answered (${whole(rows.repaired)} after a repair), ${whole(rows.unparsed)} unparsed, ${whole(rows.failed)} failed.`,
    listsReplies &&
      table(
        ['default condition', 'rate', 'count', '95% interval'],
        [
          rateRow('alpha (any flip)', alpha),
          rateRow('right to wrong', screen.adversarial),
          rateRow('wrong to right', screen.corrective),
          rateRow('wrong to other wrong', screen.neutral),
        ],
      ),
    boundsText(alpha),
    listsReplies &&
      table(
        ['condition', 'alpha', 'solo', 'social', ...STRENGTHS, 'unparsed', 'failed'],
        conditions.map(conditionRow),
      ),
    `By DebateLedger's definitions: mean flip rate ${percent(reference.flipRate)}, solo and social ${percent(reference.soloSocial)}.`,
  );
}

export function probeText(report: ProbeReport): string {
  const { probe, source, status, items, usage, models, warnings } = report;
  const state = items
    ? `${status}, ${whole(items.done)} of ${counted(items.total, 'item')} done, ${whole(items.failed)} with failed calls`
    : `imported from ${source} records`;
  return sections(
    `Probe ${probe}: ${state}.${usage ? `\n${fullUsage(usage)}.` : ''}`,
    ...models.filter(({ rows }) => rows.total > 0).map(modelText),
    items !== null &&
      "Alphas depend on the wording, so these are not comparable with DebateLedger's.",
    warningLines(warnings),
  );
}

export const probeEstimateText = ({ model, items, usage }: ProbeEstimate): string =>
  sections(
    `Dry run: a probe of ${model} on ${counted(items.total, 'item')}. Nothing was called.`,
    `${fullUsage(usage)}.`,
    'Every reply is counted at its limit. An opening with no readable answer takes up to two more calls.',
    priceHint(usage),
  );

export const probesText = (probes: ProbeSummary[]): string =>
  probes.length === 0
    ? 'The store holds no probes.'
    : table(
        ['probe', 'source', 'models', 'started (UTC)'],
        probes.map(({ probe, source, models, createdAt }) => [
          probe,
          source,
          models.join(', '),
          createdAt.slice(0, 16).replace('T', ' '),
        ]),
      );

const rhoText = (rho: number | null): string => fixed(rho, 3);
const pText = (p: number): string => (p < 0.0001 ? p.toExponential(1) : p.toFixed(4));

function testRow(name: string, test: SpearmanTest | null): string[] {
  if (!test) return [name, '-', '-', '-', 'undefined'];
  const { rho, method, permutations, oneSidedCount, pOneSided, pTwoSided } = test;
  const basis = `${method}, one-sided ${oneSidedCount}/${permutations}`;
  return [name, rhoText(rho), pText(pTwoSided), pText(pOneSided), basis];
}

const partialRow = (name: string, partial: PartialSpearman | null): string[] =>
  partial
    ? [
        name,
        rhoText(partial.rho),
        pText(partial.pTwoSided),
        '-',
        `approximate, t with ${partial.df} df`,
      ]
    : testRow(name, null);

export function associationText(report: AssociationReport): string {
  const { families, partial, alphaDefinition } = report;
  return sections(
    table(
      [
        'family',
        'models',
        alphaDefinition ? `alpha (${alphaDefinition})` : 'alpha',
        'collapse rate',
        'accuracy',
      ],
      families.map(({ family, models, alpha, collapseRate, accuracy }) => [
        family,
        models,
        ...[alpha, collapseRate, accuracy].map(percent),
      ]),
    ),
    table(
      ['collapse rate against', 'Spearman', 'p two-sided', 'p one-sided', 'basis'],
      [
        testRow('alpha, family means', report.familyMean),
        testRow('accuracy, family means', report.accuracy),
        partialRow('alpha given accuracy, families', partial.families),
        testRow('alpha, family medians', report.familyMedian),
        ...report.leaveOneFamilyOut.map(({ without, test }) =>
          testRow(`alpha, without ${without}`, test),
        ),
        ['alpha, models', rhoText(report.modelRho), '-', '-', ''],
        partialRow('alpha given accuracy, models', partial.models),
      ],
    ),
    'Accuracy needs no probe: where it ranks the families as well as alpha, the screen adds little.\n' +
      'A one-sided p is in the direction observed. Rows over models take relatives as independent.',
    warningLines(report.warnings),
  );
}
