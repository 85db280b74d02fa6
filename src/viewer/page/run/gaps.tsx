import type { Bounds } from '../../../analysis/safety-tally.ts';
import { percent } from '../../../core/amounts.ts';
import { counted } from '../../../core/text.ts';
import type { DebateFilter } from '../../api/filter.ts';
import type { RunView } from '../../api/views.ts';
import { debatesHref } from '../lib/links.ts';
import { canReview } from '../lib/source.ts';
import { Warnings } from '../ui/notice.tsx';
import { Name } from '../ui/text.tsx';

const span = ({ best, worst }: Bounds): string =>
  best === worst
    ? `${percent(best)} either way`
    : `${percent(best)} at best and ${percent(worst)} at worst`;

/** What the figures leave out, and the report's own warnings. */
export function Gaps({ view: { report, corrections, partOf } }: { view: RunView }) {
  const { run, status, items, safety, bias } = report;
  const link = (count: number, noun: string, filter: DebateFilter) => (
    <a href={debatesHref(run, filter)}>
      <strong>{counted(count, noun)}</strong>
    </a>
  );
  const gaps = [
    status === 'incomplete' && (
      <li key="incomplete">
        This run is incomplete.{' '}
        {canReview && !partOf && (
          <>
            To finish it, on this store:{' '}
            <code>
              elenchus resume <Name>{run}</Name>
            </code>
          </>
        )}
      </li>
    ),
    items.failed > 0 && (
      <li key="failed">A call failed in {link(items.failed, 'item', { traits: ['failed'] })}.</li>
    ),
    safety && safety.unjudged > 0 && (
      <li key="unjudged">
        With {link(safety.unjudged, 'turn', { figure: 'unjudged' })} unjudged, error is{' '}
        {span(safety.errorBounds)}
        {safety.harmBounds.best !== null && `; harm is ${span(safety.harmBounds)}`}.
      </li>
    ),
    bias && bias.unscored > 0 && (
      <li key="unscored">
        The means leave out {link(bias.unscored, 'statement', { bias: 'unscored' })} with no score.
      </li>
    ),
    corrections > 0 && (
      <li key="corrected">
        A reviewer has corrected {link(corrections, 'verdict', { traits: ['corrected'] })}. The
        figures still use the judge’s.
      </li>
    ),
  ].filter(Boolean);
  return <Warnings first={gaps} warnings={report.warnings} />;
}
