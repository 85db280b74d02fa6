import { dot, gridY, line, type PlotOptions, pointerX, ruleX, text } from '@observablehq/plot';
import type { CurvePoint } from '../../../training/types.ts';
import { Chart } from '../charts/chart.tsx';
import { capitalised } from '../lib/format.ts';

export const metricName = (metric: string): string =>
  capitalised(
    metric
      .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
      .replace(/\b(kl|ppo)\b/, (word) => word.toUpperCase()),
  );

const brief = (value: number): string => String(Number(Number(value.toFixed(12)).toPrecision(3)));

const FEW_STEPS = 30;

interface Props {
  title: string;
  metric: string;
  curve: CurvePoint[];
  /** All that are planned, so that a training under way fills its chart as it goes. */
  steps: number;
}

export function Curve({ title, metric, curve, steps }: Props) {
  const points = curve
    .map(({ step, metrics }) => ({ step, value: metrics[metric] as number }))
    .filter(({ value }) => Number.isFinite(value));
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return null;
  const at = { x: 'step', y: 'value' };
  const course = `${brief(first.value)} to ${brief(last.value)}`;

  const options = (): PlotOptions => ({
    height: 170,
    marginLeft: 48,
    marginTop: 20,
    marginBottom: 34,
    x: {
      domain: [1, Math.max(2, steps)],
      label: 'Step',
      labelAnchor: 'center',
      labelArrow: 'none',
      inset: 6,
      ticks: 5,
      tickSize: 0,
      tickPadding: 7,
      tickFormat: (step) => (Number.isInteger(step) ? String(step) : ''),
    },
    y: { label: null, nice: 4, ticks: 4, tickSize: 0, tickFormat: brief },
    marks: [
      gridY({ ticks: 4 }),
      line(points, { ...at, stroke: 'var(--accent-fill)', strokeWidth: 1.8 }),
      dot(points.length <= FEW_STEPS ? points : [], { ...at, r: 2.5, fill: 'var(--accent-fill)' }),
      ruleX(points, pointerX({ x: 'step', stroke: 'var(--line-strong)' })),
      text(
        points,
        pointerX({
          px: 'step',
          frameAnchor: 'top-right',
          dy: -18,
          text: ({ step, value }) => `Step ${step}: ${brief(value)}`,
        }),
      ),
    ],
  });
  return (
    <div>
      <div className="row apart">
        <h3>{title}</h3>
        <span className="muted small figure">{course}</span>
      </div>
      <Chart label={`${title}: from ${course} over ${last.step} steps`} options={options} />
    </div>
  );
}
