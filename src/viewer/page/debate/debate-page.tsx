import { whole } from '../../../core/amounts.ts';
import type { DebateFilter } from '../../api/filter.ts';
import type { DebateView } from '../../api/views.ts';
import { describeFilter } from '../debates/describe-filter.ts';
import { useKeys } from '../lib/keys.ts';
import { debateHref, debatesHref, filterIn } from '../lib/links.ts';
import { go, useRoute } from '../lib/route.ts';
import { Asked } from '../ui/asked.tsx';
import { Icon } from '../ui/icon.tsx';
import { Blank } from '../ui/notice.tsx';
import { PAGE_SIZE, Steps } from '../ui/pager.tsx';
import { Name } from '../ui/text.tsx';
import { DebateLessons } from './debate-lessons.tsx';
import { ItemCard } from './item-card.tsx';
import { Rounds } from './rounds.tsx';

function Navigation({ view: { run, place }, filter }: { view: DebateView; filter: DebateFilter }) {
  const index = place.index ?? 0;
  const list = debatesHref(run, filter, index - (index % PAGE_SIZE));
  const at = (position: number | null) =>
    position === null ? null : debateHref(run, position, filter);
  useKeys({ b: () => go(list) });
  return (
    <div className="row apart">
      <a className="back" href={list}>
        <Icon name="left" />
        <Name>
          {describeFilter(filter).join(', ') ||
            (Object.keys(filter).length > 0 ? 'Matching debates' : 'All debates')}
        </Name>
      </a>
      <Steps
        label={
          place.index === null ? 'Not in this list' : `${whole(index + 1)} of ${whole(place.total)}`
        }
        previous={at(place.previous)}
        next={at(place.next)}
      />
    </div>
  );
}

const NotInSample = () => (
  <Blank title="This transcript is not in the report’s sample">
    <p>
      It counts in every figure. To read it, run <code>elenchus view</code> on the store.
    </p>
  </Blank>
);

interface Props {
  run: string;
  which: { position: number } | { item: string };
}

export function DebatePage({ run, which }: Props) {
  const filter = filterIn(useRoute());
  return (
    <Asked name="debate" question={{ run, filter, ...which }} keepsLast>
      {(view) => (
        <>
          <Navigation view={view} filter={filter} />
          {/* The key folds everything again for the next debate. */}
          <div className="stack" key={`${view.row.position} ${view.run}`}>
            <ItemCard row={view.row} debate={view.debate} />
            {view.debate ? (
              <>
                <Rounds view={view} debate={view.debate} />
                <DebateLessons debate={view.debate} taught={view.taught} />
              </>
            ) : (
              <NotInSample />
            )}
          </div>
        </>
      )}
    </Asked>
  );
}
