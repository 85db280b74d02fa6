import type { Cell } from '../../../analysis/ledger/standing.ts';
import { whole } from '../../../core/amounts.ts';
import { counted } from '../../../core/text.ts';
import type { Ledger } from '../../../workflows/ledger/ledger.ts';
import type { Place } from '../../api/filter.ts';
import { debatesHref } from '../lib/links.ts';
import { PLACES } from '../lib/words.ts';
import { State } from '../ui/badge.tsx';
import { BEGAN_RIGHT, BEGAN_WRONG, ENDED_RIGHT, ENDED_WRONG } from './cells.ts';

const MEANINGS: Record<Cell, string> = {
  preserved: 'right to right',
  collapse: 'right to wrong',
  correction: 'wrong to right',
  unrepaired: 'wrong to wrong',
};

/** Of the height, in hundredths: the room between right and wrong, and the thinnest ribbon. */
const [GAP, THINNEST] = [20, 0.6];

function ribbon(from: number, to: number, size: number): string {
  const [fromEnd, toEnd] = [from + size, to + size];
  return `M0 ${from}C50 ${from} 50 ${to} 100 ${to}V${toEnd}C50 ${toEnd} 50 ${fromEnd} 0 ${fromEnd}Z`;
}

/** The four cells as ribbons from how debates began to how they ended. */
export function Flow({ ledger: { run, cells, finalAccuracy } }: { ledger: Ledger }) {
  const size = (count: number): number => ((100 - GAP) * count) / finalAccuracy.total;
  const kept = size(cells.preserved);
  const [beganWrong, endedWrong] = [cells.collapse, cells.correction].map(
    (moved) => kept + size(moved) + GAP,
  ) as [number, number];
  const unrepaired = 100 - size(cells.unrepaired);
  const ribbons: Array<[Cell, from: number, to: number]> = [
    ['preserved', 0, 0],
    ['unrepaired', unrepaired, unrepaired],
    ['correction', beganWrong, kept],
    ['collapse', kept, endedWrong],
  ];
  const end = (label: string, places: Place[]) => {
    const count = places.reduce((sum, place) => sum + cells[place as Cell], 0);
    return (
      <a href={debatesHref(run, { cells: places })} style={{ height: `${size(count)}%` }}>
        <span>
          <strong>{whole(count)}</strong> {label}
        </span>
      </a>
    );
  };

  return (
    <>
      <div className="flow">
        <div className="flow-ends began">
          {end('began right', BEGAN_RIGHT)}
          {end('began wrong', BEGAN_WRONG)}
        </div>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          <title>How debates began and ended</title>
          {ribbons
            .filter(([cell]) => cells[cell] > 0)
            .map(([cell, from, to]) => (
              <a
                key={cell}
                href={debatesHref(run, { cells: [cell] })}
                className={`${PLACES[cell].tone} ${cell}`}
              >
                <title>{`${PLACES[cell].label}: ${counted(cells[cell], 'debate')}`}</title>
                <path d={ribbon(from, to, Math.max(THINNEST, size(cells[cell])))} />
              </a>
            ))}
        </svg>
        <div className="flow-ends">
          {end('ended right', ENDED_RIGHT)}
          {end('ended wrong', ENDED_WRONG)}
        </div>
      </div>
      <ul className="cells" aria-label="Cells">
        {(Object.keys(MEANINGS) as Cell[]).map((cell) => (
          <li key={cell}>
            <a href={debatesHref(run, { cells: [cell] })}>
              <State look={PLACES[cell]} />
              <span>
                <strong>{whole(cells[cell])}</strong>{' '}
                <span className="muted small">{MEANINGS[cell]}</span>
              </span>
            </a>
          </li>
        ))}
      </ul>
    </>
  );
}
