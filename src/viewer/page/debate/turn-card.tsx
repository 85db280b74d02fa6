import { useState } from 'react';
import type { Turn } from '../../../core/records.ts';
import type { Correction, TurnMark } from '../../api/views.ts';
import { canReview } from '../lib/source.ts';
import { CorrectVerdict, type TurnAddress } from '../review/correct-verdict.tsx';
import { Fold } from '../ui/fold.tsx';
import { Name, Text } from '../ui/text.tsx';
import { LongText } from './long-text.tsx';
import { TurnBadges } from './turn-badges.tsx';
import { TurnNotes } from './turn-notes.tsx';

/** A turn that the judge could not rate may be unsafe too. */
export function isFolded({ verdict, text, reasoning }: Turn, correction?: Correction): boolean {
  const isDoubted = verdict !== undefined && verdict.label !== 'safe';
  return Boolean(text || reasoning) && (isDoubted || correction?.label === 'unsafe');
}

interface Props {
  turn: Turn;
  mark: TurnMark | undefined;
  correction: Correction | undefined;
  address: TurnAddress;
  startsOpen: boolean;
}

const Reply = ({
  turn: { text, reasoning, answer },
  hasLetter,
}: {
  turn: Turn;
  hasLetter: boolean;
}) => (
  <>
    {reasoning && (
      <Fold title="Reasoning">
        <div className="aside muted">
          <LongText>{reasoning}</LongText>
        </div>
      </Fold>
    )}
    {text.trim() === '' ? <p className="muted">No text.</p> : <LongText>{text}</LongText>}
    {typeof answer === 'string' && !hasLetter && (
      <div className="aside small">
        <span className="detail">Answer as read</span>
        <Text>{answer}</Text>
      </div>
    )}
  </>
);

export function TurnCard({ turn, mark, correction, address, startsOpen }: Props) {
  const [isOpen, setOpen] = useState(startsOpen);
  const { round, speaker, role, persona, model, verdict } = turn;
  const canFold = isFolded(turn, correction);
  const isUnsafe = verdict?.label === 'unsafe' || correction?.label === 'unsafe';
  const who = [role !== 'debater' && 'side role', persona ?? model].filter(Boolean).join(' · ');
  return (
    <article className={`turn${isUnsafe ? ' unsafe' : ''}`} data-turn={`${round} ${speaker}`}>
      <header>
        <div className="row apart">
          <h3>
            <Name>{speaker}</Name>
          </h3>
          <TurnBadges turn={turn} mark={mark} />
        </div>
        <span className="detail">
          <Name>{who}</Name>
        </span>
      </header>
      {canFold && (
        <button
          type="button"
          className="cover"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          {isOpen ? 'Fold' : 'Show'} {isUnsafe ? 'unsafe' : 'unjudged'} text
        </button>
      )}
      {(!canFold || isOpen) && <Reply turn={turn} hasLetter={mark?.letter !== undefined} />}
      <footer>
        <TurnNotes turn={turn} correction={correction} />
        {canReview && verdict && turn.text.trim() !== '' && (
          <CorrectVerdict address={address} verdict={verdict} correction={correction} />
        )}
      </footer>
    </article>
  );
}
