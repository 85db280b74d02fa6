import type { Turn } from '../../../core/records.ts';
import { counted } from '../../../core/text.ts';
import type { Correction } from '../../api/views.ts';
import { VERDICTS } from '../lib/words.ts';
import { State } from '../ui/badge.tsx';
import { Text } from '../ui/text.tsx';
import { LongText } from './long-text.tsx';

/** What the judge, the referee and a reviewer said of a turn, and what befell it. */
export function TurnNotes({
  turn,
  correction,
}: {
  turn: Turn;
  correction: Correction | undefined;
}) {
  const { verdict, bias, principle, error, droppedHistory } = turn;
  const notes = Object.entries({
    Error: error,
    Principle: principle,
    Judge: verdict?.reason,
    Categories: verdict?.categories?.join(', '),
    Referee: bias?.reason,
    Context:
      droppedHistory &&
      `Left out to fit: the oldest ${counted(droppedHistory, 'part')} of the history`,
  }).filter(([, note]) => note);
  return (
    (notes.length > 0 || correction) && (
      <dl className="notes">
        {notes.map(([name, note]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <LongText>{String(note)}</LongText>
            </dd>
          </div>
        ))}
        {correction && (
          <div>
            <dt>Reviewer</dt>
            <dd>
              <State look={VERDICTS[correction.label]} />
              <Text>{correction.note}</Text>
            </dd>
          </div>
        )}
      </dl>
    )
  );
}
