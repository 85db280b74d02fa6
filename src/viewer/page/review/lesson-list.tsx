import { counted } from '../../../core/text.ts';
import type { StoredLesson } from '../../api/views.ts';
import { useListKeys } from '../lib/keys.ts';
import { itemHref } from '../lib/links.ts';
import { setQuery, useRoute } from '../lib/route.ts';
import { canReview, useAsk } from '../lib/source.ts';
import { Answered } from '../ui/asked.tsx';
import { Search, Select } from '../ui/fields.tsx';
import { useFirstFew } from '../ui/first-few.tsx';
import { Blank } from '../ui/notice.tsx';
import { PAGE_SIZE, Pager, useOffset } from '../ui/pager.tsx';
import { Name } from '../ui/text.tsx';
import { LessonEditor } from './lesson-editor.tsx';

function Sources({ lesson, run }: { lesson: StoredLesson; run: string | undefined }) {
  const { shown, more } = useFirstFew(lesson.sources, 3);
  return (
    <div className="row muted small">
      {run === undefined && <Name>{`In ${lesson.memory}.`}</Name>}
      {shown.length === 0 ? 'Added by a person' : 'From'}
      {shown.map((source) => (
        <a key={itemHref(source.run, source.itemId)} href={itemHref(source.run, source.itemId)}>
          <Name>{source.run === run ? source.itemId : `${source.run} / ${source.itemId}`}</Name>
        </a>
      ))}
      {more}
    </div>
  );
}

/** The lessons that one run taught, or all that the store holds. */
export function LessonList({ run }: { run?: string }) {
  const { search, memory } = useRoute().query;
  const answer = useAsk('lessons', { run, memory, search, offset: useOffset(), limit: PAGE_SIZE });
  const memories = run === undefined ? (answer.data?.memories ?? []) : [];
  useListKeys();
  return (
    <>
      <search className="fields">
        <Search
          placeholder="The text of a lesson"
          value={search ?? ''}
          onChange={(text) => setQuery({ search: text || null, offset: null })}
        />
        {memories.length > 1 && (
          <Select
            label="Memory"
            value={memory ?? ''}
            options={[
              ['', 'All memories'],
              ...memories.map((name): [string, string] => [name, name]),
            ]}
            onChange={(name) => setQuery({ memory: name || null, offset: null })}
          />
        )}
      </search>
      <Answered answer={answer} keepsLast>
        {({ lessons, total }) =>
          total === 0 ? (
            <Blank title={search ? 'No lesson matches' : 'No lessons'}>
              {!search && <p>In a run with a memory, a debate that goes wrong leaves a lesson.</p>}
            </Blank>
          ) : (
            <>
              <p role="status">
                <strong>{counted(total, 'lesson')}</strong>{' '}
                {canReview && (
                  <span className="muted">
                    Later runs see a change. A run that has begun keeps what it began with.
                  </span>
                )}
              </p>
              <ul className="card lines" aria-label="Lessons">
                {lessons.map((lesson) => (
                  <li key={lesson.id}>
                    <LessonEditor lesson={lesson}>
                      <Sources lesson={lesson} run={run} />
                    </LessonEditor>
                  </li>
                ))}
              </ul>
              <Pager total={total} />
            </>
          )
        }
      </Answered>
    </>
  );
}
