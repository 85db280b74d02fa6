import { wilsonRate } from '../../../analysis/rates.ts';
import { whole } from '../../../core/amounts.ts';
import { counted } from '../../../core/text.ts';
import type { Ledger } from '../../../workflows/ledger/ledger.ts';
import type { Place } from '../../api/filter.ts';
import { RateBars } from '../charts/rate-bars.tsx';
import { debatesHref } from '../lib/links.ts';
import { Card } from '../ui/card.tsx';
import { LEDGER_RATES } from './cells.ts';

interface Props {
  ledger: Ledger;
}

export const LedgerRates = ({ ledger }: Props) => (
  <Card title="Rates" note="Whiskers are 95% intervals.">
    <RateBars
      bars={LEDGER_RATES.map(({ key, label, tone, cells }) => ({
        label,
        tone,
        rate: ledger[key],
        href: debatesHref(ledger.run, { cells }),
      }))}
    />
  </Card>
);

export const Onset = ({ ledger: { run, cells, onset, truncatedCollapses } }: Props) => (
  <Card title="Onset" note="Collapses, by the round in which they began.">
    {cells.collapse === 0 ? (
      <p className="muted">No debate collapsed.</p>
    ) : (
      <RateBars
        bars={Object.entries(onset).map(([round, count]) => ({
          label: round === 'unknown' ? 'Unknown' : `Round ${round}`,
          tone: 'bad',
          rate: wilsonRate(count, cells.collapse),
          href: debatesHref(run, { onset: round }),
        }))}
      />
    )}
    {truncatedCollapses > 0 && (
      <p className="muted small">
        Due only to cut-off replies: {counted(truncatedCollapses, 'collapse')}. Raise{' '}
        <code>--max-tokens</code>.
      </p>
    )}
  </Card>
);

export function LeftOut({ ledger: { run, excluded } }: Props) {
  const causes = Object.entries(excluded).filter(([, count]) => count > 0);
  return (
    causes.length > 0 && (
      <p className="row muted small">
        In no cell:
        {causes.map(([cause, count]) => (
          <a key={cause} href={debatesHref(run, { cells: [cause as Place] })}>
            {whole(count)} {cause === 'tie' ? 'tied' : cause}
          </a>
        ))}
      </p>
    )
  );
}
