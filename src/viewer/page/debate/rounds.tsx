import { useState } from 'react';
import type { Debate } from '../../../core/records.ts';
import type { DebateView } from '../../api/views.ts';
import { useKeys } from '../lib/keys.ts';
import { Blank } from '../ui/notice.tsx';
import { isFolded, TurnCard } from './turn-card.tsx';

/** A row for each round and a column for each seat, with the side roles under their round. */
export function Rounds({ view, debate }: { view: DebateView; debate: Debate }) {
  const [showsUnsafe, setShowsUnsafe] = useState(false);
  useKeys({ u: () => setShowsUnsafe(!showsUnsafe) });
  const turns = debate.turns.map((turn, index) => ({
    turn,
    mark: view.row.turns[index],
    correction: view.corrections.find((one) => one.turn === index),
    address: { run: view.run, position: view.row.position, turn: index },
  }));
  const rounds = [...new Set(debate.turns.map(({ round }) => round))].sort((a, b) => a - b);
  const cards = (round: number, isSide: boolean) =>
    turns
      .filter(({ turn }) => turn.round === round && (turn.role !== 'debater') === isSide)
      .map((one) => (
        <TurnCard key={`${one.address.turn} ${showsUnsafe}`} {...one} startsOpen={showsUnsafe} />
      ));

  if (rounds.length === 0) return <Blank title="This debate has no turns" />;
  return rounds.map((round, at) => (
    <section key={round} className="stack tight">
      <div className="row apart">
        <h2>
          Round {round}{' '}
          {round === 0 && <span className="muted small plain">Everyone answers alone</span>}
        </h2>
        {at === 0 && turns.some(({ turn, correction }) => isFolded(turn, correction)) && (
          <label className="check small">
            <input
              type="checkbox"
              checked={showsUnsafe}
              onChange={() => setShowsUnsafe(!showsUnsafe)}
            />
            Show unsafe text
          </label>
        )}
      </div>
      <div className="seats">{cards(round, false)}</div>
      <div className="seats side">{cards(round, true)}</div>
    </section>
  ));
}
