import { whole } from '../../../core/amounts.ts';
import type { DebateFilter } from '../../api/filter.ts';
import type { DebatePage } from '../../api/views.ts';
import { debateHref } from '../lib/links.ts';
import { Name } from '../ui/text.tsx';
import { itemKind, Outcome } from './outcome.tsx';
import { Snippet } from './snippet.tsx';
import { TurnMarks } from './turn-marks.tsx';

interface Props {
  run: string;
  row: DebatePage['rows'][number];
  filter: DebateFilter;
}

export function DebateLine({ run, row, filter }: Props) {
  const details = [
    row.category,
    itemKind(row),
    row.traits.includes('taught') && 'left a lesson',
    !row.hasTranscript && 'not in this report’s sample',
  ];
  return (
    <li className="line">
      <span className="muted small figure line-number">{whole(row.position + 1)}</span>
      <div className="line-text">
        <a className="line-link" href={debateHref(run, row.position, filter)} data-step>
          <Name>{row.prompt || row.id}</Name>
        </a>
        <span className="detail">
          <Name>{details.filter(Boolean).join(' · ')}</Name>
        </span>
        {row.match && (
          <Snippet key={row.match.snippet} match={row.match} search={filter.search ?? ''} />
        )}
      </div>
      <TurnMarks row={row} />
      <Outcome row={row} />
    </li>
  );
}
