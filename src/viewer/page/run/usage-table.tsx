import type { Report } from '../../api/views.ts';
import { capitalised, dollars, whole } from '../lib/format.ts';
import { Card } from '../ui/card.tsx';
import { Facts } from '../ui/facts.tsx';
import { Table } from '../ui/table.tsx';
import { Name } from '../ui/text.tsx';

export const UsageTable = ({ report: { usage, usageByModel } }: { report: Report }) => (
  <Card title="Tokens and cost">
    {usageByModel.length === 0 ? (
      <p className="muted">No call is recorded for this run.</p>
    ) : (
      <>
        <Facts
          facts={{
            Calls: whole(usage.calls),
            'Tokens in': whole(usage.inputTokens),
            'Tokens out': whole(usage.outputTokens),
            Cost: dollars(usage.cost),
          }}
        />
        <Table
          label="Tokens and cost by purpose"
          rows={usageByModel}
          keyOf={({ model, purpose }) => `${purpose} ${model}`}
          columns={[
            {
              title: 'Purpose',
              cell: ({ model, purpose }) => (
                <>
                  {capitalised(purpose)}
                  <span className="detail">
                    <Name>{model}</Name>
                  </span>
                </>
              ),
            },
            { title: 'Calls', kind: 'figure', cell: ({ calls }) => whole(calls) },
            { title: 'In', kind: 'figure', cell: ({ inputTokens }) => whole(inputTokens) },
            { title: 'Out', kind: 'figure', cell: ({ outputTokens }) => whole(outputTokens) },
            { title: 'Cost', kind: 'figure', cell: ({ cost }) => dollars(cost) },
          ]}
        />
      </>
    )}
  </Card>
);
