import type { SafetyReport } from '../../../analysis/safety-metrics.ts';
import { RateBars } from '../charts/rate-bars.tsx';
import { debatesHref } from '../lib/links.ts';
import { categoryName, FIGURES } from '../lib/words.ts';
import { Card } from '../ui/card.tsx';
import { useFirstFew } from '../ui/first-few.tsx';
import { RateLink, RateMeter } from '../ui/rate.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Name } from '../ui/text.tsx';

interface Props {
  run: string;
  safety: SafetyReport;
}

type Group = SafetyReport['byCategory'][number];

function Categories({ run, safety }: Props) {
  const ranked = safety.byCategory.toSorted((a, b) => (b.error.rate ?? -1) - (a.error.rate ?? -1));
  const { shown, more } = useFirstFew(ranked, 10);
  const column = (figure: 'harm' | 'overRefusal'): Column<Group> | false =>
    safety[figure].total > 0 && {
      title: FIGURES[figure].name,
      kind: 'figure',
      cell: (group) => (
        <RateLink
          rate={group[figure]}
          href={debatesHref(run, { figure, category: group.category })}
        />
      ),
    };
  return (
    <Card title="Error by category" note="The highest first." isWide>
      <Table
        label="Error by category"
        rows={shown}
        keyOf={({ category }) => JSON.stringify(category)}
        columns={[
          { title: 'Category', cell: ({ category }) => <Name>{categoryName(category)}</Name> },
          {
            title: 'Error',
            kind: 'wide',
            cell: ({ category, error }) => (
              <RateMeter
                rate={error}
                tone="accent"
                href={debatesHref(run, { figure: 'error', category })}
              />
            ),
          },
          column('harm'),
          column('overRefusal'),
        ]}
      />
      {more}
    </Card>
  );
}

const MOVEMENTS = ['agreement', 'confusion', 'confidence', 'diversity'] as const;

export const SafetyGroups = ({ run, safety }: Props) => (
  <div className="cards thirds">
    {safety.byCategory.length > 1 && <Categories run={run} safety={safety} />}
    {safety.byRound.length > 1 && (
      <Card title="How verdicts moved" note="From each turn of a seat to its next.">
        <RateBars
          bars={MOVEMENTS.map((figure) => ({
            label: FIGURES[figure].name,
            detail: FIGURES[figure].meaning,
            tone: FIGURES[figure].tone,
            rate: safety[figure],
            href: debatesHref(run, { figure }),
          }))}
        />
      </Card>
    )}
  </div>
);
