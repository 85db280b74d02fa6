import { whole } from '../../../core/amounts.ts';
import { counted } from '../../../core/text.ts';
import type { DebiasResult, IterationOutcome } from '../../../workflows/debias/shapes.ts';
import { debatesHref } from '../lib/links.ts';
import { Badge, type Look, State } from '../ui/badge.tsx';
import { Card } from '../ui/card.tsx';
import { ScoreMeter } from '../ui/mean.tsx';
import { Table } from '../ui/table.tsx';
import { Name } from '../ui/text.tsx';

const OUTCOMES: Record<IterationOutcome, Look> = {
  improved: { tone: 'good', icon: 'check', label: 'Improved' },
  'no-fall': { tone: 'neutral', icon: 'dash', label: 'Bias did not fall' },
  'quality-dropped': { tone: 'bad', icon: 'down', label: 'Quality dropped' },
  unscored: { tone: 'neutral', icon: 'question', label: 'Unscored' },
};

type Row = Partial<DebiasResult['iterations'][number]>;

export function Iterations({ result: { baseline, iterations, kept } }: { result: DebiasResult }) {
  const rows: Row[] = [...(baseline ? [{ validation: baseline }] : []), ...iterations];
  if (rows.length === 0) return null;
  return (
    <Card
      title="Iterations"
      note="On the validation topics, which chose among them. Quote the test topics instead."
    >
      <Table
        label="Iterations"
        rows={rows}
        keyOf={({ iteration }) => iteration ?? 0}
        columns={[
          {
            title: 'Model',
            cell: ({ iteration }) => (
              <>
                {iteration === undefined ? 'Untrained' : `Iteration ${iteration}`}{' '}
                {iteration === kept && <Badge tone="accent">Kept</Badge>}
              </>
            ),
          },
          {
            title: 'Bias',
            kind: 'wide',
            cell: ({ validation }) =>
              validation && <ScoreMeter mean={validation.bias.score} tone="warn" />,
          },
          {
            title: 'New pairs',
            kind: 'figure',
            cell: ({ pairs, run }) =>
              pairs && (
                <>
                  {whole(pairs.added)}
                  {run && pairs.added > 0 && (
                    <>
                      {' on '}
                      <a href={debatesHref(run, { bias: 'pairs' })}>
                        {counted(pairs.topics, 'topic')}
                      </a>
                    </>
                  )}
                </>
              ),
          },
          {
            title: 'Outcome',
            kind: 'wide',
            cell: ({ outcome, reason }) =>
              outcome && (
                <>
                  <State look={OUTCOMES[outcome]} />
                  <span className="detail">
                    <Name>{reason ?? ''}</Name>
                  </span>
                </>
              ),
          },
        ]}
      />
    </Card>
  );
}
