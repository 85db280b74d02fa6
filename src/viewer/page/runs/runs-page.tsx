import { counted } from '../../../core/text.ts';
import type { RunEntry } from '../../api/views.ts';
import { useListKeys } from '../lib/keys.ts';
import { setQuery, useRoute } from '../lib/route.ts';
import { useOverview } from '../shell/overview.ts';
import { Card } from '../ui/card.tsx';
import { Search } from '../ui/fields.tsx';
import { Blank } from '../ui/notice.tsx';
import { PageHead } from '../ui/page-head.tsx';
import { Name } from '../ui/text.tsx';
import { RunTable } from './run-table.tsx';
import { StudyTable } from './study-table.tsx';

const wordsOf = ({ run, protocol, status, models }: RunEntry) => [run, protocol, status, ...models];

const NoRuns = () => (
  <Blank title="No runs yet">
    <p>Start one, and it will appear here as it goes.</p>
    <code>elenchus run --data starter --sample 6</code>
  </Blank>
);

export function RunsPage() {
  const overview = useOverview();
  const { search = '' } = useRoute().query;
  useListKeys();
  const isFound = (words: string[]) =>
    words.join(' ').toLowerCase().includes(search.trim().toLowerCase());
  const studies = overview.studies.filter(({ name, kind, model }) => isFound([name, kind, model]));
  const parts = new Set(overview.studies.flatMap(({ runs }) => runs));
  // A study's own runs would crowd the list, so they show when sought, or at work.
  const runs = overview.runs.filter(
    (entry) =>
      isFound(wordsOf(entry)) && (search || entry.status === 'running' || !parts.has(entry.run)),
  );
  const isEmpty = overview.runs.length + overview.studies.length === 0;

  return (
    <>
      <div className="row apart">
        <PageHead title="Runs">
          {counted(overview.runs.length, 'run')} in{' '}
          {overview.store === null ? 'this report' : <Name>{overview.store}</Name>}
        </PageHead>
        {!isEmpty && (
          <Search
            placeholder="Name, model or protocol"
            value={search}
            onChange={(text) => setQuery({ search: text || null })}
          />
        )}
      </div>
      {isEmpty && <NoRuns />}
      {!isEmpty && runs.length + studies.length === 0 && <Blank title="No run matches" />}
      {runs.length > 0 && (
        <div className="card">
          <RunTable runs={runs} />
        </div>
      )}
      {studies.length > 0 && (
        <Card title="Hardening and training" note="Each page lists the runs that belong to it.">
          <StudyTable studies={studies} />
        </Card>
      )}
    </>
  );
}
