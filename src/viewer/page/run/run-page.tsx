import { whole } from '../../../core/amounts.ts';
import { counted } from '../../../core/text.ts';
import type { RunEntry } from '../../api/views.ts';
import { DebatePage } from '../debate/debate-page.tsx';
import { DebatesPage } from '../debates/debates-page.tsx';
import { LedgerPage } from '../ledger/ledger-page.tsx';
import { moment } from '../lib/format.ts';
import { runHref, subjectHref } from '../lib/links.ts';
import { hrefOf, useRoute } from '../lib/route.ts';
import { STATUSES } from '../lib/words.ts';
import { LessonList } from '../review/lesson-list.tsx';
import { NotFound } from '../shell/not-found.tsx';
import { useOverview } from '../shell/overview.ts';
import { State } from '../ui/badge.tsx';
import { Blank } from '../ui/notice.tsx';
import { PageHead } from '../ui/page-head.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Name } from '../ui/text.tsx';
import { RunOverview } from './run-overview.tsx';

const TABS = { '': 'Overview', debates: 'Debates', ledger: 'Ledger', lessons: 'Lessons' };

function RunHead({ entry }: { entry: RunEntry }) {
  const { run, status, protocol, models, items, createdAt } = entry;
  const study = useOverview().studies.find(({ runs }) => runs.includes(run));
  const all = counted(items.total, 'item');
  const size = items.finished < items.total ? `${whole(items.finished)} of ${all}` : all;
  return (
    <>
      <PageHead title={run} badges={<State look={STATUSES[status]} />}>
        <Name>{[protocol, ...models, size, moment(createdAt)].join(' · ')}</Name>
        {study && (
          <>
            {' · part of '}
            <a href={subjectHref(study)}>
              {study.kind} <Name>{study.name}</Name>
            </a>
          </>
        )}
      </PageHead>
      {status === 'running' && (
        <progress value={items.finished} max={items.total} aria-label="Items finished" />
      )}
    </>
  );
}

function RunTab({ run, tab, part }: { run: string; tab: string; part: string | undefined }) {
  if (tab === '') return <RunOverview run={run} />;
  if (tab === 'ledger') return <LedgerPage run={run} />;
  if (tab === 'lessons') return <LessonList run={run} />;
  if (tab === 'items' && part !== undefined) return <DebatePage run={run} which={{ item: part }} />;
  if (tab !== 'debates') return <NotFound />;
  if (part === undefined) return <DebatesPage run={run} />;
  return /^\d+$/.test(part) ? <DebatePage run={run} which={{ position: +part }} /> : <NotFound />;
}

export function RunPage({ run }: { run: string }) {
  const [, , tab = '', part] = useRoute().path;
  const { runs, file } = useOverview();
  const entry = runs.find((one) => one.run === run);
  if (!entry) {
    return (
      <Blank title="There is no such run">
        <p>
          This {file ? 'report' : 'store'} holds no run named “<Name>{run}</Name>”.
        </p>
        <a href={hrefOf(['runs'])}>See all runs</a>
      </Blank>
    );
  }
  const tabs = Object.entries(TABS).map(([path, label]) => ({
    label,
    href: path === '' ? runHref(run) : runHref(run, path),
    isCurrent: path === (tab === 'items' ? 'debates' : tab),
  }));
  return (
    <>
      <RunHead entry={entry} />
      <Tabs label="This run" tabs={tabs} />
      <RunTab run={run} tab={tab} part={part} />
    </>
  );
}
