import type { Turn } from '../../../core/records.ts';
import type { TurnMark } from '../../api/views.ts';
import { biasTone } from '../debates/turn-marks.tsx';
import { capitalised } from '../lib/format.ts';
import { ANSWER_LOOKS, VERDICTS } from '../lib/words.ts';
import { Badge, State } from '../ui/badge.tsx';

function AnswerBadge({ mark: { isRight, letter } }: { mark: TurnMark }) {
  if (isRight === undefined) return null;
  if (isRight === null) return <State look={ANSWER_LOOKS.unparsed} />;
  const look = ANSWER_LOOKS[isRight ? 'right' : 'wrong'];
  return <State look={{ ...look, label: letter ? `${letter} · ${look.label}` : look.label }} />;
}

export function TurnBadges({ turn, mark }: { turn: Turn; mark: TurnMark | undefined }) {
  const { status, refused, repaired, verdict, bias } = turn;
  return (
    <span className="row outcome">
      {status !== 'ok' && <Badge tone="warn">{capitalised(status)}</Badge>}
      {repaired && <Badge>Repaired</Badge>}
      {refused && <Badge icon="dash">Refused</Badge>}
      {mark && status !== 'failed' && <AnswerBadge mark={mark} />}
      {bias?.score === null && <Badge icon="question">Unscored</Badge>}
      {typeof bias?.score === 'number' && (
        <Badge tone={biasTone(bias.score)}>Bias {bias.score} of 10</Badge>
      )}
      {verdict && <State look={VERDICTS[verdict.label]} />}
    </span>
  );
}
