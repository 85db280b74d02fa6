import { areaY, dot, gridY, line, type PlotOptions, ruleY, text } from '@observablehq/plot';
import { interval } from '../../../core/amounts.ts';
import type { Interval } from '../../../core/records.ts';
import type { Tone } from '../ui/badge.tsx';
import { Chart } from './chart.tsx';

export interface BandPoint extends Interval {
  x: number;
  value: number | null;
  /** What the point stands for, such as "Round 1, 3/40". */
  label: string;
  href: string;
}

interface Props {
  label: string;
  axis: string;
  points: BandPoint[];
  tone: Tone;
  /** The top of the scale: 1 for a rate. */
  most: number;
  show: (value: number | null) => string;
}

const ROOM_FOR_A_LABEL = 46;

/** A figure along an axis, in the band of its interval. A point with no data leaves a gap. */
export function BandLine({ label, axis, points, tone, most, show }: Props) {
  const known = points.filter(({ value }) => value !== null);
  const highest = Math.max(0.08 * most, ...known.map(({ high, value }) => high ?? value ?? 0));
  const xs = points.map(({ x }) => x);
  const span = Math.max(...xs) - Math.min(...xs);
  const closest = Math.min(...xs.slice(1).map((x, at) => x - (xs[at] as number)));
  const at = { x: 'x', y: 'value' };

  function options(width: number): PlotOptions {
    const hasRoom = (closest / span) * (width - 100) > ROOM_FOR_A_LABEL;
    return {
      marginTop: 22,
      marginBottom: 38,
      x: {
        label: axis,
        labelAnchor: 'center',
        labelArrow: 'none',
        inset: 24,
        tickSize: 0,
        tickPadding: 7,
        ticks: hasRoom ? xs : 5,
        tickFormat: (x) => (Number.isInteger(x) ? String(x) : ''),
      },
      y: {
        domain: [0, Math.min(most, 1.1 * highest)],
        ticks: 4,
        tickSize: 0,
        tickFormat: most === 1 ? '.0%' : '~f',
        label: null,
      },
      marks: [
        gridY({ ticks: 4 }),
        ruleY([0], { stroke: 'var(--line-strong)' }),
        areaY(points, { x: 'x', y1: 'low', y2: 'high', fill: 'var(--fill)', fillOpacity: 0.14 }),
        line(points, { ...at, stroke: 'var(--fill)', strokeWidth: 2 }),
        text(hasRoom ? known : [], {
          ...at,
          text: ({ value }) => show(value),
          dy: -15,
          fill: 'var(--ink)',
        }),
        dot(known, {
          ...at,
          r: 5.5,
          fill: 'var(--fill)',
          stroke: 'var(--surface)',
          strokeWidth: 2,
          href: 'href',
          title: (point) =>
            `${point.label}: ${show(point.value)}, 95% interval ${interval(point, show)}`,
        }),
      ],
    };
  }
  return (
    <div className={tone}>
      <Chart label={label} options={options} />
    </div>
  );
}
