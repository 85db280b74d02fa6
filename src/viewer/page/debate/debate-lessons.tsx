import type { Debate } from '../../../core/records.ts';
import type { StoredLesson } from '../../api/views.ts';
import { canReview } from '../lib/source.ts';
import { LessonEditor } from '../review/lesson-editor.tsx';
import { Card } from '../ui/card.tsx';
import { useFirstFew } from '../ui/first-few.tsx';
import { Text } from '../ui/text.tsx';

function Seen({ lessons }: { lessons: string[] }) {
  const { shown, more } = useFirstFew([...lessons.entries()], 5);
  return (
    <Card title={`Lessons it saw (${lessons.length})`}>
      {lessons.length === 0 ? (
        <p className="muted">None.</p>
      ) : (
        <ol className="stack tight">
          {shown.map(([at, lesson]) => (
            <li key={at} className="aside">
              <Text>{lesson}</Text>
            </li>
          ))}
        </ol>
      )}
      {more}
    </Card>
  );
}

export function DebateLessons({ debate, taught }: { debate: Debate; taught: StoredLesson | null }) {
  const { lessonsSeen, lesson, lessonError, lessonUnusable } = debate;
  const trouble = lessonError ?? lessonUnusable;
  if (lessonsSeen.length === 0 && lesson === null && trouble === undefined) return null;
  const isEditable = canReview && taught !== null;
  return (
    <div className="cards">
      <Seen lessons={lessonsSeen} />
      <Card title="The lesson it produced">
        {lesson === null && (
          <div className="muted">
            <Text>{trouble === undefined ? 'None.' : `It could not be written: ${trouble}`}</Text>
          </div>
        )}
        {lesson !== null && !(isEditable && taught.text === lesson) && (
          <div className="aside">
            <Text>{lesson}</Text>
          </div>
        )}
        {isEditable && (
          <div>
            {taught.text !== lesson && <span className="detail">The memory now holds it as</span>}
            <LessonEditor key={taught.id} lesson={taught} />
          </div>
        )}
      </Card>
    </div>
  );
}
