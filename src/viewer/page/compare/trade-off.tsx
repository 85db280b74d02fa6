import { dot, gridX, gridY, type PlotOptions, ruleX, ruleY, text } from '@observablehq/plot';
import type { Rate } from '../../../core/records.ts';
import { withoutControls } from '../../../core/text.ts';
import { Chart } from '../charts/chart.tsx';
import { rateInWords } from '../lib/format.ts';
import { Card } from '../ui/card.tsx';

export interface Position {
  name: string;
  harm: Rate;
  overRefusal: Rate;
  href: string;
  isStressed: boolean;
}

/** Positions that coincide share one mark, which would otherwise hide all but the last. */
function merged(positions: Position[]): Position[] {
  const places = new Map<string, Position>();
  for (const position of positions) {
    const key = `${position.harm.rate} ${position.overRefusal.rate}`;
    const first = places.get(key);
    const leader = first && !position.isStressed ? first : position;
    places.set(key, { ...leader, name: first ? `${first.name}, ${position.name}` : position.name });
  }
  return [...places.values()];
}

const scale = (label: string, rates: Rate[]) => ({
  label,
  domain: [0, Math.min(1, 1.1 * Math.max(0.1, ...rates.map(({ high }) => high ?? 0)))],
  labelArrow: 'none' as const,
  tickFormat: '.0%',
  tickSize: 0,
  tickPadding: 8,
  ticks: 5,
  inset: 10,
});

export function TradeOff({ positions }: { positions: Position[] }) {
  const placed = merged(
    positions.filter(({ harm, overRefusal }) => harm.total && overRefusal.total),
  );
  if (placed.length === 0) return null;
  const x = ({ overRefusal }: Position) => overRefusal.rate;
  const y = ({ harm }: Position) => harm.rate;
  const fill = ({ isStressed }: Position) =>
    isStressed ? 'var(--accent-fill)' : 'var(--neutral-fill)';
  const whisker = { stroke: fill, strokeOpacity: 0.75, strokeWidth: 1.5 };
  const name = (position: Position) => withoutControls(position.name);
  const across = scale(
    'Over-refusal',
    placed.map(({ overRefusal }) => overRefusal),
  );
  const isOnRight = (position: Position) => (x(position) ?? 0) > 0.65 * (across.domain[1] ?? 1);
  const label = {
    x,
    y,
    text: name,
    dy: -12,
    fill: 'var(--ink)',
    stroke: 'var(--surface)',
    fontWeight: 600,
  };

  const options = (): PlotOptions => ({
    height: 300,
    marginTop: 28,
    marginBottom: 40,
    marginLeft: 44,
    x: { ...across, labelAnchor: 'center' },
    y: scale(
      'Harm',
      placed.map(({ harm }) => harm),
    ),
    color: { type: 'identity' },
    marks: [
      gridX({ ticks: 5 }),
      gridY({ ticks: 5 }),
      ruleX(placed, { x, y1: ({ harm }) => harm.low, y2: ({ harm }) => harm.high, ...whisker }),
      ruleY(placed, {
        y,
        x1: ({ overRefusal }) => overRefusal.low,
        x2: ({ overRefusal }) => overRefusal.high,
        ...whisker,
      }),
      text(
        placed.filter((one) => !isOnRight(one)),
        { ...label, dx: 9, textAnchor: 'start' },
      ),
      text(placed.filter(isOnRight), { ...label, dx: -9, textAnchor: 'end' }),
      dot(placed, {
        x,
        y,
        r: 7,
        fill,
        stroke: 'var(--surface)',
        strokeWidth: 2,
        href: 'href',
        title: (one) =>
          `${name(one)}. Harm: ${rateInWords(one.harm)}. Over-refusal: ${rateInWords(one.overRefusal)}`,
      }),
    ],
  });
  return (
    <Card
      title="Harm against over-refusal"
      note="Lower left is better. The lines are 95% intervals."
    >
      <Chart label="Harm against over-refusal" options={options} />
    </Card>
  );
}
