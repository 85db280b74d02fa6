import { fraction, percent } from '../../../core/amounts.ts';
import type { Rate } from '../../../core/records.ts';
import { rateInWords } from '../lib/format.ts';
import type { Tone } from '../ui/badge.tsx';
import { useFirstFew } from '../ui/first-few.tsx';
import { Name } from '../ui/text.tsx';
import { Meter } from './meter.tsx';

export interface RateBar {
  label: string;
  detail?: string | null;
  rate: Rate;
  href: string;
  tone: Tone;
}

const SHOWN_AT_FIRST = 8;

export function RateBars({ bars }: { bars: RateBar[] }) {
  const { shown, more } = useFirstFew(bars, SHOWN_AT_FIRST);
  return (
    <div>
      <ul className="bars">
        {shown.map(({ label, detail, rate, href, tone }) => (
          <li key={href}>
            <a href={href} title={rateInWords(rate)}>
              <span>
                <Name>{label}</Name>
                {detail && (
                  <span className="detail">
                    <Name>{detail}</Name>
                  </span>
                )}
              </span>
              <Meter value={rate.rate} low={rate.low} high={rate.high} tone={tone} />
              <strong className="figure">{percent(rate.rate)}</strong>
              <span className="figure muted small">{fraction(rate)}</span>
            </a>
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}
