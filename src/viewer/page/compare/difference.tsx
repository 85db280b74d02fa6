import type { Change } from '../../../analysis/compare/paired.ts';
import { interval, NONE, points } from '../lib/format.ts';
import { changeTone } from '../lib/words.ts';

interface Props {
  change: Change;
  goodWay: 'up' | 'down';
  href: string;
}

/** A paired difference in points, with its interval. */
export function Difference({ change, goodWay, href }: Props) {
  if (change.difference === null) return <span className="muted">{NONE}</span>;
  const tone = changeTone(change, goodWay);
  return (
    <a className="rate figure" href={href}>
      <strong className={tone === 'neutral' ? '' : `toned ${tone}`}>
        {points(change.difference)}
      </strong>{' '}
      <span className="muted small">{interval(change, points)}</span>
    </a>
  );
}
