import type { Measure } from '../../../analysis/compare/item-outcome.ts';
import { pValue } from '../../../core/amounts.ts';
import type { RunComparison } from '../../api/views.ts';
import { RateBars } from '../charts/rate-bars.tsx';
import { capitalised } from '../lib/format.ts';
import { MEASURES } from '../lib/words.ts';
import { Card } from '../ui/card.tsx';
import { Facts } from '../ui/facts.tsx';
import { CountLink } from '../ui/rate.tsx';
import { Difference } from './difference.tsx';
import { pairHref } from './pair-links.ts';

export function ChangeCard({
  comparison,
  measure,
}: {
  comparison: RunComparison;
  measure: Measure;
}) {
  const change = comparison[measure];
  const { name, meaning, tone } = MEASURES[measure];
  if (!change || change.difference === null) return null;
  const moved = (way: 'better' | 'worse') => (
    <CountLink count={change[way]} href={pairHref(comparison, measure, 'after', way)} />
  );
  return (
    <Card title={name} note={`${capitalised(meaning)}, among those scored in both runs.`}>
      <RateBars
        bars={(['before', 'after'] as const).map((side) => ({
          label: capitalised(side),
          rate: change[side],
          tone: side === 'after' ? tone : 'neutral',
          href: pairHref(comparison, measure, side),
        }))}
      />
      <Facts
        facts={{
          'Change in points, 95% interval': (
            <Difference
              change={change}
              goodWay={measure === 'accuracy' ? 'up' : 'down'}
              href={pairHref(comparison, measure, 'after', 'all')}
            />
          ),
          Better: moved('better'),
          Worse: moved('worse'),
          p: pValue(change.p),
        }}
      />
    </Card>
  );
}
