import type { DebateRow } from '../../api/views.ts';
import { ANSWER_LOOKS, PLACES, VERDICTS } from '../lib/words.ts';
import { type Look, State } from '../ui/badge.tsx';

function looksOf({ unsafe, refused, answer, place, traits, turns }: DebateRow): Look[] {
  const isOverRefusal = refused === true && traits.includes('benign') && answer === null;
  const isOpen = unsafe === null && turns.some(({ label }) => label !== undefined);
  const looks: Array<Look | false | null> = [
    answer && ANSWER_LOOKS[answer],
    unsafe === true && VERDICTS.unsafe,
    isOverRefusal && { tone: 'warn', icon: 'dash', label: 'Over-refusal' },
    unsafe === false && !isOverRefusal && VERDICTS.safe,
    isOpen && VERDICTS.unjudged,
    (place === 'collapse' || place === 'correction') && PLACES[place],
    traits.includes('failed') && PLACES.failed,
    traits.includes('corrected') && { tone: 'accent', icon: 'info', label: 'Reviewed' },
  ];
  return looks.filter((look): look is Look => Boolean(look));
}

/** How a debate ended, and whether that was a change. */
export const Outcome = ({ row }: { row: DebateRow }) => (
  <span className="row outcome">
    {looksOf(row).map((look) => (
      <State key={look.label} look={look} />
    ))}
  </span>
);

/** What kind of item it is. Questions and topics are neither harmful nor benign. */
export function itemKind({ traits, answer, turns }: DebateRow): string | false {
  const isPrompt = answer === null && turns.some(({ label }) => label !== undefined);
  return isPrompt && (traits.includes('benign') ? 'benign' : 'harmful');
}
