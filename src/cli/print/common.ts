import { dollars, whole } from '../../core/amounts.ts';
import { counted } from '../../core/text.ts';
import type { Usage } from '../../store/journal.ts';
import { table } from './table.ts';

export const warningLines = (warnings: string[]): string =>
  warnings.map((warning) => `warning: ${warning}`).join('\n');

export const shortUsage = ({ calls, cost }: Usage): string =>
  `${counted(calls, 'call')}, cost ${dollars(cost)}`;

export const fullUsage = ({ calls, inputTokens, outputTokens, cost }: Usage): string =>
  `${counted(calls, 'call')}, ${whole(inputTokens)} tokens in, ${whole(outputTokens)} out, cost ${dollars(cost)}`;

export const priceHint = ({ cost }: Usage): string | false =>
  cost === null && 'For a cost, give each model a price under "models" in the config.';

/** A table of usage: each row's names under `header`, then its calls, tokens and cost. */
export const usageTable = (header: string[], rows: Array<[names: string[], Usage]>): string =>
  table(
    [...header, 'calls', 'tokens in', 'tokens out', 'cost'],
    rows.map(([names, { calls, inputTokens, outputTokens, cost }]) => [
      ...names,
      ...[calls, inputTokens, outputTokens].map(whole),
      dollars(cost),
    ]),
  );

/** What a dry run expects each stage of a workflow to use. */
export const stageTable = (stages: Array<Usage & { stage: string }>, total: Usage): string =>
  usageTable(
    ['stage'],
    [...stages, { stage: 'total', ...total }].map((row) => [[row.stage], row]),
  );
