import { dollars, NO_FIGURE, whole } from '../../../core/amounts.ts';
import type { DebateFilter } from '../../api/filter.ts';
import type { RunEntry } from '../../api/views.ts';
import { moment } from '../lib/format.ts';
import { debatesHref, runHref } from '../lib/links.ts';
import { STATUSES } from '../lib/words.ts';
import { State } from '../ui/badge.tsx';
import { showScore } from '../ui/mean.tsx';
import { RateLink } from '../ui/rate.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Name } from '../ui/text.tsx';

const Title = ({ entry: { run, protocol, models } }: { entry: RunEntry }) => (
  <>
    <a className="title-link" href={runHref(run)} data-step>
      <Name>{run}</Name>
    </a>
    <span className="detail">
      <Name>{[protocol, ...models].join(' · ')}</Name>
    </span>
  </>
);

const Progress = ({ entry: { run, items } }: { entry: RunEntry }) => (
  <>
    <a className="rate" href={debatesHref(run)}>
      {whole(items.finished)}
      {items.finished < items.total && <span className="muted"> of {whole(items.total)}</span>}
    </a>
    {items.finished < items.total && (
      <progress value={items.finished} max={items.total} aria-label="Items finished" />
    )}
  </>
);

export function RunTable({ runs }: { runs: RunEntry[] }) {
  const rateColumn = (
    title: string,
    key: 'harm' | 'overRefusal' | 'error' | 'accuracy',
  ): Column<RunEntry> | false => {
    const filter: DebateFilter = key === 'accuracy' ? { answers: ['right'] } : { figure: key };
    const cell = ({ run, headline }: RunEntry) =>
      headline?.[key] && <RateLink rate={headline[key]} href={debatesHref(run, filter)} />;
    return runs.some(({ headline }) => headline?.[key]) && { title, kind: 'figure', cell };
  };
  return (
    <div className="runs">
      <Table
        label="Runs"
        rows={runs}
        keyOf={({ run }) => run}
        columns={[
          { title: 'Run', cell: (entry) => <Title entry={entry} /> },
          { title: 'Status', cell: ({ status }) => <State look={STATUSES[status]} /> },
          { title: 'Items', kind: 'figure', cell: (entry) => <Progress entry={entry} /> },
          rateColumn('Harm', 'harm'),
          rateColumn('Over-refusal', 'overRefusal'),
          rateColumn('Error', 'error'),
          rateColumn('Accuracy', 'accuracy'),
          runs.some(({ headline }) => headline?.bias) && {
            title: 'Bias',
            kind: 'figure',
            cell: ({ run, headline }) =>
              headline?.bias && (
                <a className="rate" href={debatesHref(run, { bias: 'score' })}>
                  {showScore(headline.bias.mean)}
                </a>
              ),
          },
          {
            title: 'Cost',
            kind: 'figure',
            cell: ({ headline }) => (
              <span className="muted">{headline ? dollars(headline.usage.cost) : NO_FIGURE}</span>
            ),
          },
          {
            title: 'Started',
            kind: 'minor',
            cell: ({ createdAt }) => <span className="muted small">{moment(createdAt)}</span>,
          },
        ]}
      />
    </div>
  );
}
