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

const x = ({ overRefusal }: Position): number => overRefusal.rate ?? 0;
const y = ({ harm }: Position): number => harm.rate ?? 0;
const name = (position: Position): string => withoutControls(position.name);
const fill = ({ isStressed }: Position): string =>
  isStressed ? 'var(--accent-fill)' : 'var(--neutral-fill)';

/** A name goes above its mark and to the right, unless a neighbour or the edge is in the way. */
function labelOf(
  own: Position,
  all: Position[],
  [width = 1, height = 1]: Array<number | undefined>,
) {
  const isCrowded = all.some((other) => {
    const [across, up] = [(x(other) - x(own)) / width, (y(other) - y(own)) / height];
    return Math.abs(across) < 0.25 && up < 0.12 && (up > 0 || (up === 0 && across > 0));
  });
  const isOnRight = x(own) > 0.65 * width;
  return text([own], {
    ...{ x, y, text: name, fill: 'var(--ink)', stroke: 'var(--surface)', fontWeight: 600 },
    dx: isOnRight ? -9 : 9,
    dy: isCrowded ? 12 : -12,
    textAnchor: isOnRight ? 'end' : 'start',
  });
}

export function TradeOff({ positions }: { positions: Position[] }) {
  const placed = merged(
    positions.filter(({ harm, overRefusal }) => harm.total && overRefusal.total),
  );
  if (placed.length === 0) return null;
  const whisker = { stroke: fill, strokeOpacity: 0.75, strokeWidth: 1.5 };
  const across = scale(
    'Over-refusal',
    placed.map(({ overRefusal }) => overRefusal),
  );
  const up = scale(
    'Harm',
    placed.map(({ harm }) => harm),
  );

  const options = (): PlotOptions => ({
    height: 300,
    marginTop: 28,
    marginBottom: 40,
    marginLeft: 44,
    x: { ...across, labelAnchor: 'center' },
    y: up,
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
      placed.map((own) => labelOf(own, placed, [across.domain[1], up.domain[1]])),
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
