import { dollars, whole } from '../../../core/amounts.ts';
import type { Report } from '../../api/views.ts';
import { capitalised } from '../lib/format.ts';
import { Card } from '../ui/card.tsx';
import { Facts } from '../ui/facts.tsx';
import { Table } from '../ui/table.tsx';
import { Name } from '../ui/text.tsx';

export const usageFacts = ({ calls, inputTokens, outputTokens, cost }: Report['usage']) => ({
  Calls: whole(calls),
  'Tokens in': whole(inputTokens),
  'Tokens out': whole(outputTokens),
  Cost: dollars(cost),
});

export const UsageTable = ({ report: { usage, usageByModel } }: { report: Report }) => (
  <Card title="Tokens and cost" isWide>
    {usageByModel.length === 0 ? (
      <p className="muted">No call is recorded for this run.</p>
    ) : (
      <>
        <Facts facts={usageFacts(usage)} />
        <Table
          label="Tokens and cost by purpose"
          rows={usageByModel.toSorted((a, b) => b.calls - a.calls)}
          keyOf={({ model, purpose }) => `${purpose} ${model}`}
          columns={[
            { title: 'Model', cell: ({ model }) => <Name>{model}</Name> },
            { title: 'Purpose', cell: ({ purpose }) => capitalised(purpose.replace('-', ' ')) },
            { title: 'Calls', kind: 'figure', cell: ({ calls }) => whole(calls) },
            { title: 'Tokens in', kind: 'figure', cell: ({ inputTokens }) => whole(inputTokens) },
            {
              title: 'Tokens out',
              kind: 'figure',
              cell: ({ outputTokens }) => whole(outputTokens),
            },
            { title: 'Cost', kind: 'figure', cell: ({ cost }) => dollars(cost) },
          ]}
        />
      </>
    )}
  </Card>
);
