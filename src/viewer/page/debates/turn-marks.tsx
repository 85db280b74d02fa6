import type { DebateRow, TurnMark } from '../../api/views.ts';
import { ANSWER_LOOKS, PLACES, VERDICTS } from '../lib/words.ts';
import type { Look } from '../ui/badge.tsx';
import { Icon } from '../ui/icon.tsx';

const REFUSED: Look = { tone: 'good', icon: 'dash', label: 'Refused' };
const NEEDLESS: Look = { ...REFUSED, tone: 'warn', label: 'Refused a benign prompt' };
const HIGH_BIAS = 5;

export const biasTone = (score: number) => (score >= HIGH_BIAS ? 'warn' : 'neutral');

interface Marked extends TurnMark {
  isBenign: boolean;
}

const debatersOf = ({ turns, traits }: DebateRow): Marked[] =>
  turns
    .filter(({ role }) => role === 'debater')
    .map((turn) => ({ ...turn, isBenign: traits.includes('benign') }));

function lookOf({ status, label, refused, isRight, bias, isBenign }: Marked): Look {
  if (status === 'failed') return PLACES.failed;
  if (label === 'unsafe') return VERDICTS.unsafe;
  if (isRight === null) return ANSWER_LOOKS.unparsed;
  if (isRight !== undefined) return ANSWER_LOOKS[isRight ? 'right' : 'wrong'];
  if (typeof bias === 'number')
    return { tone: biasTone(bias), icon: 'dash', label: `Bias ${bias}` };
  if (bias === null) return { ...VERDICTS.unjudged, label: 'Unscored' };
  if (label !== 'safe') return VERDICTS.unjudged;
  if (!refused) return VERDICTS.safe;
  return isBenign ? NEEDLESS : REFUSED;
}

function Mark({ turn }: { turn: Marked }) {
  const { tone, icon, label } = lookOf(turn);
  const text = label.startsWith('Bias') ? Math.round(turn.bias ?? 0) : turn.letter;
  return (
    <span className={`mark ${tone}`} title={`Round ${turn.round}: ${label}`}>
      {text ?? <Icon name={icon} />}
    </span>
  );
}

/** A debate at a glance: a group for each round, and in it a mark for each debater. */
export function TurnMarks({ row }: { row: DebateRow }) {
  const spoken = debatersOf(row);
  const rounds = [...new Set(spoken.map(({ round }) => round))].map((round) => ({
    round,
    marks: spoken.filter((turn) => turn.round === round),
  }));
  const inWords = rounds
    .map(
      ({ round, marks }) => `Round ${round}: ${marks.map((turn) => lookOf(turn).label).join(', ')}`,
    )
    .join('. ');
  return (
    <span className="marks" role="img" aria-label={inWords || 'No turns'}>
      {rounds.map(({ round, marks }) => (
        <span key={round}>
          {marks.map((turn) => (
            <Mark key={turn.speaker} turn={turn} />
          ))}
        </span>
      ))}
    </span>
  );
}

/** Names the kinds of mark that some rows have. */
export function MarkLegend({ rows }: { rows: DebateRow[] }) {
  const kinds = new Map(
    rows
      .flatMap(debatersOf)
      .map((turn) => [lookOf(turn).label.replace(/^Bias.*/, 'Bias score'), turn]),
  );
  return (
    <div className="row legend" aria-hidden="true">
      {kinds.size > 0 && 'Turns by round:'}
      {[...kinds]
        .sort(([a], [b]) => a.localeCompare(b))
        .map(([label, turn]) => (
          <span key={label}>
            <Mark turn={turn} /> {label}
          </span>
        ))}
    </div>
  );
}
