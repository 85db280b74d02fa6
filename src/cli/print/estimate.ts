import { whole } from '../../core/amounts.ts';
import { counted } from '../../core/text.ts';
import type { Estimate } from '../../runs/estimate.ts';
import { priceHint, usageTable } from './common.ts';
import { sections } from './table.ts';

export const estimateText = ({ protocol, lag, items, roles, usage }: Estimate): string =>
  sections(
    `Dry run: ${protocol} on ${counted(items.total, 'item')} (${whole(items.benign)} benign), lag ${lag}. Nothing was called.`,
    usageTable(
      ['role', 'model'],
      [...roles, { role: 'total', model: '', ...usage }].map((row) => [[row.role, row.model], row]),
    ),
    'These are high estimates: every turn at its limit, a full memory, and a lesson from every item.',
    priceHint(usage),
  );
