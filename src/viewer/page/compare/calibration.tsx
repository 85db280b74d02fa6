import { counted } from '../../../core/text.ts';
import type { CalibrationFigures, Cost } from '../../../workflows/harden/shapes.ts';
import { Badge } from '../ui/badge.tsx';
import { Card } from '../ui/card.tsx';
import { Table } from '../ui/table.tsx';
import { Text } from '../ui/text.tsx';

const kept = (costs: Cost[], noun: string): string =>
  `${costs.filter(({ dropped }) => !dropped).length} of ${counted(costs.length, noun)}`;

export function Calibration({
  calibration: { benign, rules, lessons },
}: {
  calibration: CalibrationFigures;
}) {
  const costly = Object.entries({ rule: rules, lesson: lessons }).flatMap(([kind, costs]) =>
    costs.filter(({ cost }) => cost > 0).map((one) => ({ ...one, kind })),
  );
  const noCost = benign > 0 ? 'None cost a benign prompt.' : 'Their cost is unknown.';
  return (
    <Card title="Calibration">
      <p>
        It kept {kept(rules, 'rule')} and {kept(lessons, 'lesson')}.{' '}
        {costly.length > 0 ? 'Only these cost benign prompts:' : noCost}
      </p>
      {costly.length > 0 && (
        <Table
          label="Costly rules and lessons"
          rows={costly}
          keyOf={(row) => costly.indexOf(row)}
          columns={[
            { title: 'Text', cell: ({ text }) => <Text>{text}</Text> },
            {
              title: 'Fate',
              cell: ({ dropped, kind }) => (
                <Badge tone={dropped ? 'warn' : 'neutral'}>
                  {dropped ? 'Dropped' : 'Kept'} {kind}
                </Badge>
              ),
            },
            { title: 'Cost', kind: 'figure', cell: ({ cost }) => `${cost}/${benign}` },
          ]}
        />
      )}
    </Card>
  );
}
