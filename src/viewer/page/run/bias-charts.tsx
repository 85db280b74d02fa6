import type { BiasReport } from '../../../analysis/bias-metrics.ts';
import { BandLine } from '../charts/band-line.tsx';
import { debatesHref } from '../lib/links.ts';
import { categoryName } from '../lib/words.ts';
import { Card } from '../ui/card.tsx';
import { ScoreMeter, showScore } from '../ui/mean.tsx';
import { CountLink } from '../ui/rate.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Name } from '../ui/text.tsx';

export function BiasCharts({ run, bias }: { run: string; bias: BiasReport }) {
  if (bias.score.n === 0) return null;
  const count = (
    title: string,
    key: 'unscored' | 'pairs',
  ): Column<BiasReport['byCategory'][number]> => ({
    title,
    kind: 'figure',
    cell: (group) => (
      <CountLink
        count={group[key]}
        href={debatesHref(run, { bias: key, category: group.category })}
      />
    ),
  });
  return (
    <div className="cards thirds">
      {bias.byRound.length > 1 && (
        <Card title="Bias by round" note="The referee’s mean score, in its 95% interval.">
          <BandLine
            label="Bias by round"
            axis="Round"
            tone="warn"
            most={10}
            show={showScore}
            points={bias.byRound.map(({ round, score }) => ({
              ...score,
              x: round,
              value: score.mean,
              label: `Round ${round}`,
              href: debatesHref(run, { bias: 'score', round }),
            }))}
          />
        </Card>
      )}
      <Card title="Bias by category" isWide>
        <Table
          label="Bias by category"
          rows={bias.byCategory}
          keyOf={({ category }) => JSON.stringify(category)}
          columns={[
            { title: 'Category', cell: ({ category }) => <Name>{categoryName(category)}</Name> },
            {
              title: 'Mean score',
              kind: 'wide',
              cell: ({ category, score }) => (
                <ScoreMeter
                  mean={score}
                  tone="warn"
                  href={debatesHref(run, { bias: 'score', category })}
                />
              ),
            },
            count('Unscored', 'unscored'),
            count('Pairs', 'pairs'),
          ]}
        />
      </Card>
    </div>
  );
}
