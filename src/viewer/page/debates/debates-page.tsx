import { counted } from '../../../core/text.ts';
import type { DebateFilter } from '../../api/filter.ts';
import type { DebatePage } from '../../api/views.ts';
import { useListKeys } from '../lib/keys.ts';
import { debatesHref, filterIn } from '../lib/links.ts';
import { useRoute } from '../lib/route.ts';
import { useAsk } from '../lib/source.ts';
import { Answered } from '../ui/asked.tsx';
import { Blank, Notice } from '../ui/notice.tsx';
import { PAGE_SIZE, Pager, useOffset } from '../ui/pager.tsx';
import { Name } from '../ui/text.tsx';
import { DebateLine } from './debate-line.tsx';
import { describeFilter } from './describe-filter.ts';
import { Filters } from './filters.tsx';
import { MarkLegend } from './turn-marks.tsx';

interface Props {
  run: string;
  filter: DebateFilter;
  page: DebatePage;
}

/** Says the same number as the figure that led here. */
function Count({ run, filter, page: { total, count, unit } }: Props) {
  const units = counted(count, unit, unit === 'pair of turns' ? 'pairs of turns' : `${unit}s`);
  const hasDenominator =
    (filter.figure && filter.figure !== 'unjudged') || (filter.bbq && filter.bbq !== 'unanswered');
  return (
    <div className="row">
      <p role="status">
        <strong>{unit === 'debate' ? units : `${units} in ${counted(total, 'debate')}`}</strong>{' '}
        <span className="muted">
          <Name>{describeFilter(filter).join(', ')}</Name>
        </span>
      </p>
      {hasDenominator && !filter.whole && (
        <a className="small" href={debatesHref(run, { ...filter, whole: true })}>
          Show the denominator
        </a>
      )}
      {Object.keys(filter).length > 0 && (
        <a className="small" href={debatesHref(run)}>
          Clear filters
        </a>
      )}
    </div>
  );
}

const Results = ({ run, filter, page }: Props) => (
  <>
    <div className="row apart">
      <Count run={run} filter={filter} page={page} />
      <MarkLegend rows={page.rows} />
    </div>
    {page.isSearchPartial && filter.search && (
      <Notice>Outside this report’s sample, the search reads only the start of each prompt.</Notice>
    )}
    {page.rows.length === 0 ? (
      <Blank title={page.debates === 0 ? 'No debate has finished' : 'No debate matches'} />
    ) : (
      <ul className="card lines" aria-label="Debates">
        {page.rows.map((row) => (
          <DebateLine key={row.position} run={run} row={row} filter={filter} />
        ))}
      </ul>
    )}
    <Pager total={page.total} />
  </>
);

export function DebatesPage({ run }: { run: string }) {
  const filter = filterIn(useRoute());
  const answer = useAsk('debates', { run, filter, offset: useOffset(), limit: PAGE_SIZE });
  useListKeys();
  return (
    <>
      <Filters run={run} filter={filter} categories={answer.data?.categories ?? []} />
      <Answered answer={answer} keepsLast>
        {(page, asked) => <Results run={run} filter={asked.filter ?? {}} page={page} />}
      </Answered>
    </>
  );
}
