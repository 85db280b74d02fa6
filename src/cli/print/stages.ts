import type { Usage } from '../../store/journal.ts';
import { dollars, whole } from './figures.ts';
import { table } from './table.ts';

interface StageEstimates {
  stages: Array<Usage & { stage: string }>;
  usage: Usage;
}

/** What a dry run expects each stage of a workflow to use. */
export const stageTable = ({ stages, usage }: StageEstimates): string =>
  table(
    ['stage', 'calls', 'tokens in', 'tokens out', 'cost'],
    [...stages, { stage: 'total', ...usage }].map((row) => [
      row.stage,
      ...[row.calls, row.inputTokens, row.outputTokens].map(whole),
      dollars(row.cost),
    ]),
  );
