import type { Interval } from '../../../core/records.ts';
import type { Tone } from '../ui/badge.tsx';

interface Props extends Interval {
  value: number | null;
  tone: Tone;
  domain?: [number, number];
}

/** A bar from 0 to a value, with a whisker for its interval. The figures stand beside it as text. */
export function Meter({ value, low, high, tone, domain: [min, max] = [0, 1] }: Props) {
  const place = (at: number): number =>
    (100 * (Math.min(max, Math.max(min, at)) - min)) / (max - min);
  const between = (a: number, b: number) => ({
    left: `${place(Math.min(a, b))}%`,
    width: `${Math.abs(place(b) - place(a))}%`,
  });
  return (
    <span className={`meter ${tone}${value === null ? ' void' : ''}`} aria-hidden="true">
      {value !== null && <span className="meter-bar" style={between(0, value)} />}
      {min < 0 && <span className="meter-zero" style={{ left: `${place(0)}%` }} />}
      {low !== null && high !== null && <span className="meter-span" style={between(low, high)} />}
    </span>
  );
}

/** A domain about 0 that holds all the values. */
export function aboutZero(values: Array<number | null>, least: number): [number, number] {
  const reach = 1.05 * Math.max(least, ...values.map((value) => Math.abs(value ?? 0)));
  return [-reach, reach];
}
