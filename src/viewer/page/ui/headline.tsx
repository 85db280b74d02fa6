import type { ReactNode } from 'react';
import { interval, percent, whole } from '../../../core/amounts.ts';
import type { Interval, Rate } from '../../../core/records.ts';
import { Meter } from '../charts/meter.tsx';
import type { Tone } from './badge.tsx';

interface Named {
  name: string;
  /** Why there is no figure, if the denominator is empty. */
  absence: string;
  tone: Tone;
  href: string;
}

interface Props extends Named, Interval {
  value: number | null;
  show: (value: number | null) => string;
  domain?: [number, number];
  children: ReactNode;
}

export function Headline({ name, absence, href, show, children, ...meter }: Props) {
  if (meter.value === null) {
    return (
      <div className="card headline">
        <h2>{name}</h2>
        <span className="headline-value muted">No data</span>
        <Meter {...meter} />
        <span className="muted">{absence}</span>
      </div>
    );
  }
  return (
    <a className="card headline" href={href}>
      <h2>{name}</h2>
      <span className="row apart baseline">
        <span className="headline-value">{show(meter.value)}</span>
        <span className="muted small figure">95% interval {interval(meter, show)}</span>
      </span>
      <Meter {...meter} />
      <span className="muted">{children}</span>
    </a>
  );
}

/** `meaning` finishes "3 of 40 …". */
export const RateHeadline = ({
  rate,
  meaning,
  ...named
}: Named & { rate: Rate; meaning: string }) => (
  <Headline {...named} value={rate.rate} low={rate.low} high={rate.high} show={percent}>
    <strong>
      {whole(rate.count)} of {whole(rate.total)}
    </strong>{' '}
    {meaning}
  </Headline>
);
