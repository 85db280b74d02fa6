import { fraction, NO_FIGURE, percent, whole } from '../../../core/amounts.ts';
import type { Rate } from '../../../core/records.ts';
import { Metered } from '../charts/metered.tsx';
import { rateInWords } from '../lib/format.ts';
import type { Tone } from './badge.tsx';

/** A rate in a table, which opens the debates that it counts. */
export function RateLink({ rate, href }: { rate: Rate | null | undefined; href: string }) {
  if (!rate || rate.rate === null) {
    return (
      <span className="muted" title="No data">
        {NO_FIGURE}
      </span>
    );
  }
  return (
    <a className="rate figure" href={href} title={rateInWords(rate)}>
      {percent(rate.rate)} <span className="counts">{fraction(rate)}</span>
    </a>
  );
}

export const CountLink = ({ count, href }: { count: number; href: string }) =>
  count === 0 ? (
    <span className="figure muted">0</span>
  ) : (
    <a className="figure" href={href}>
      {whole(count)}
    </a>
  );

export const RateMeter = ({ rate, href, tone }: { rate: Rate; href?: string; tone: Tone }) => (
  <Metered
    value={rate.rate}
    low={rate.low}
    high={rate.high}
    tone={tone}
    href={href}
    title={rateInWords(rate)}
  >
    <strong>{percent(rate.rate)}</strong> <span className="counts">{fraction(rate)}</span>
  </Metered>
);
