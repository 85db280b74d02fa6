import type { Change } from '../../../analysis/compare/paired.ts';
import { NO_FIGURE, points } from '../../../core/amounts.ts';
import { changeTone } from '../lib/words.ts';
import { Spread } from '../ui/spread.tsx';

interface Props {
  change: Change;
  goodWay: 'up' | 'down';
  href: string;
}

/** A paired difference in points, with its interval. */
export function Difference({ change, goodWay, href }: Props) {
  if (change.difference === null) return <span className="muted">{NO_FIGURE}</span>;
  const tone = (change.p ?? 1) < 0.05 ? changeTone(change, goodWay) : 'neutral';
  return (
    <a className="rate figure" href={href}>
      <strong className={tone === 'neutral' ? '' : `toned ${tone}`}>
        {points(change.difference)}
      </strong>{' '}
      <Spread span={change} show={points} />
    </a>
  );
}
