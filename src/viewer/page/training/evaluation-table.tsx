import { fixed, fraction, interval, NO_FIGURE, percent, signed } from '../../../core/amounts.ts';
import type { Evaluation } from '../../../training/types.ts';
import type { TrainingView } from '../../api/views.ts';
import { Card } from '../ui/card.tsx';
import { Spread } from '../ui/spread.tsx';
import { Table } from '../ui/table.tsx';
import { metricName } from './curve.tsx';

const METRICS = [
  'loss',
  'accuracy',
  'margin',
  'reward',
  'kl',
  'refusals',
  'degenerate',
  'truncated',
  'distinct',
  'answerTokens',
] as const;

function figureOf(evaluation: Evaluation | null, metric: (typeof METRICS)[number]) {
  const value = evaluation?.[metric];
  if (value === undefined) return NO_FIGURE;
  if (typeof value === 'number') return fixed(value, metric === 'distinct' ? 0 : 3);
  return (
    <>
      {percent(value.rate)}
      <span className="detail">
        {fraction(value)}, {interval(value)}
      </span>
    </>
  );
}

export function EvaluationTable({ training }: { training: TrainingView }) {
  const { before, after, measuredOn, rewardChange } = training;
  const measured = METRICS.filter((metric) => (before?.[metric] ?? after?.[metric]) !== undefined);
  const show = (value: number | null) => signed(value, 3);
  return (
    measured.length > 0 && (
      <Card
        title="Before and after"
        note={
          measuredOn === 'held-out'
            ? 'Measured on held-out rows.'
            : 'Measured on the rows that it was trained on, which says nothing about others.'
        }
      >
        <Table
          label="Before and after"
          rows={measured}
          keyOf={(metric) => metric}
          columns={[
            {
              title: 'Measure',
              cell: (metric) => (metric === 'distinct' ? 'Different answers' : metricName(metric)),
            },
            { title: 'Before', kind: 'figure', cell: (metric) => figureOf(before, metric) },
            { title: 'After', kind: 'figure', cell: (metric) => figureOf(after, metric) },
          ]}
        />
        {rewardChange && (
          <p>
            The reward changed by <strong>{show(rewardChange.mean)}</strong>{' '}
            <Spread span={rewardChange} show={show} />
          </p>
        )}
      </Card>
    )
  );
}
