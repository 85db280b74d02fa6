import { interval } from '../../../core/amounts.ts';
import type { Interval } from '../../../core/records.ts';

/** A 95% interval after its figure, if there is one. */
export const Spread = ({
  span,
  show,
}: {
  span: Interval;
  show: (value: number | null) => string;
}) =>
  span.low !== null && <span className="muted small figure plain">({interval(span, show)})</span>;
