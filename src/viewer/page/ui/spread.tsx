import { interval, type Span } from '../lib/format.ts';

/** A 95% interval after its figure, if there is one. */
export const Spread = ({ span, show }: { span: Span; show: (value: number | null) => string }) =>
  span.low !== null && <span className="muted small figure plain">({interval(span, show)})</span>;
