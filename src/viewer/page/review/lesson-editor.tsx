import type { ReactNode } from 'react';
import type { StoredLesson } from '../../api/views.ts';
import { canReview, useAct } from '../lib/source.ts';
import { Badge } from '../ui/badge.tsx';
import { Failure } from '../ui/notice.tsx';
import { Text } from '../ui/text.tsx';
import { SaveRow } from './save-row.tsx';
import { useEditing } from './use-editing.ts';

/** A lesson, and where there is a server, the means to edit, disable and enable it. */
export function LessonEditor({ lesson, children }: { lesson: StoredLesson; children?: ReactNode }) {
  const { id, text, enabled } = lesson;
  const { isEditing, opener, close } = useEditing();
  const { act, isBusy, error } = useAct('changeLesson');
  return (
    <div className="stack tight">
      <div className={enabled ? 'lesson' : 'lesson muted'}>
        <div>
          <Text>{text}</Text>
          {children}
        </div>
        <div className="row">
          {!enabled && <Badge icon="dash">Disabled</Badge>}
          {canReview && (
            <>
              <button type="button" className="button quiet" data-step {...opener}>
                Edit
              </button>
              <button
                type="button"
                className="button quiet"
                onClick={() => act({ id, enabled: !enabled })}
              >
                {enabled ? 'Disable' : 'Enable'}
              </button>
            </>
          )}
        </div>
      </div>
      {isEditing && (
        <form
          className="stack tight"
          onSubmit={async (event) => {
            event.preventDefault();
            const edited = String(new FormData(event.currentTarget).get('text'));
            if (await act({ id, text: edited })) close();
          }}
        >
          <textarea
            name="text"
            aria-label="The lesson’s text"
            defaultValue={text}
            rows={3}
            dir="auto"
          />
          <SaveRow isBusy={isBusy} onCancel={close} />
        </form>
      )}
      <Failure error={error} />
    </div>
  );
}
