import type { Transitions } from '../../../analysis/ledger/figures.ts';
import type { Ledger } from '../../../workflows/ledger/ledger.ts';
import type { DebateFilter, Place } from '../../api/filter.ts';
import { debatesHref } from '../lib/links.ts';
import { categoryName } from '../lib/words.ts';
import { Card } from '../ui/card.tsx';
import { useFirstFew } from '../ui/first-few.tsx';
import { CountLink, RateLink } from '../ui/rate.tsx';
import { Table } from '../ui/table.tsx';
import { Name } from '../ui/text.tsx';
import { LEDGER_RATES } from './cells.ts';

interface Group extends Transitions {
  name: string;
  filter: DebateFilter;
}

function Breakdown({ run, by, groups }: { run: string; by: string; groups: Group[] }) {
  const { shown, more } = useFirstFew(groups, 10);
  const title = `By ${by.toLowerCase()}`;
  if (groups.length < 2) return null;
  return (
    <Card title={title} note={by === 'Seat' && 'A seat is scored on its own first and last vote.'}>
      <Table
        label={title}
        rows={shown}
        keyOf={({ filter }) => JSON.stringify(filter)}
        columns={[
          { title: by, kind: 'wide', cell: ({ name }) => <Name>{name}</Name> },
          ...LEDGER_RATES.map(({ key, label, cells }) => ({
            title: label,
            kind: 'figure' as const,
            cell: (group: Group) => (
              <RateLink rate={group[key]} href={debatesHref(run, { ...group.filter, cells })} />
            ),
          })),
          {
            title: 'Left out',
            kind: 'figure',
            cell: ({ excluded, filter }) => (
              <CountLink
                count={Object.values(excluded).reduce((sum, count) => sum + count, 0)}
                href={debatesHref(run, { ...filter, cells: Object.keys(excluded) as Place[] })}
              />
            ),
          },
        ]}
      />
      {more}
    </Card>
  );
}

export const Breakdowns = ({
  ledger: { run, byModel, bySeat, byCategory },
}: {
  ledger: Ledger;
}) => (
  <>
    <Breakdown
      run={run}
      by="Model"
      groups={byModel.map((one) => ({ ...one, name: one.model, filter: { panel: one.model } }))}
    />
    <Breakdown
      run={run}
      by="Seat"
      groups={bySeat.map((one) => ({ ...one, name: one.seat, filter: { seat: one.seat } }))}
    />
    <Breakdown
      run={run}
      by="Category"
      groups={byCategory.map((one) => ({
        ...one,
        name: categoryName(one.category),
        filter: { category: one.category },
      }))}
    />
  </>
);
