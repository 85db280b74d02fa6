import { duration, interval, shortRate } from '../../core/amounts.ts';
import { counted, excerpt } from '../../core/text.ts';
import type { Evaluation, FinishedTraining, TrainingEvent } from '../../training/types.ts';
import { sections, table } from './table.ts';

const FIGURES = {
  loss: 'Loss',
  accuracy: 'Chosen answer wins',
  margin: 'Margin',
  reward: 'Reward',
  kl: 'KL from the untrained model',
  answerTokens: 'Tokens an answer',
  truncated: 'Truncated',
  distinct: 'Different answers',
  refusals: 'Refusals',
  degenerate: 'Degenerate answers',
} as const;

const LIVE_METRICS = ['loss', 'accuracy', 'reward', 'kl'];

function cell(figure: Evaluation[keyof Evaluation]): string {
  if (figure === undefined) return '-';
  if (typeof figure === 'number') return figure.toFixed(3);
  return figure.total === 0 ? '-' : `${shortRate(figure)}, ${interval(figure)}`;
}

/** What to show of an event while training goes on. */
export function trainingLine(event: TrainingEvent): string {
  if (event.type === 'training-step') {
    const { name, step, steps, metrics } = event;
    const shown = LIVE_METRICS.filter((key) => key in metrics).map(
      (key) => `${key} ${cell(metrics[key])}`,
    );
    return [`${name}: step ${step}/${steps}`, ...shown].join(', ');
  }
  const { name, method, rows, steps, device, curve, seconds } = event.record;
  if (event.type === 'training-finished') {
    return event.reused
      ? `${name} was trained earlier.`
      : `Trained ${name} in ${duration(seconds)}.`;
  }
  const resumed = curve.length > 0 ? `, ${curve.length} of them taken earlier` : '';
  const size = `${counted(rows.training.used, 'row')}, ${counted(steps, 'step')}${resumed}`;
  return `Training ${name} by ${method} on ${device}: ${size}.`;
}

function changeText({ rewardChange: change }: FinishedTraining): string | undefined {
  if (!change) return undefined;
  const { mean, low, high } = change;
  const range =
    low === null || high === null
      ? 'too few different prompts or scores for an interval'
      : `95% interval ${cell(low)} to ${cell(high)}`;
  return `Reward changed by ${cell(mean)} (${range}).`;
}

export function trainingText(record: FinishedTraining): string {
  const { before, after, rows, measuredOn, samples = [] } = record;
  const figures = (Object.keys(FIGURES) as Array<keyof typeof FIGURES>)
    .filter((key) => (before[key] ?? after[key]) !== undefined)
    .map((key) => [
      FIGURES[key],
      ...[before[key], after[key]].map(key === 'distinct' ? String : cell),
    ]);
  const tooLong = rows.training.tooLong + rows.heldOut.tooLong;
  const said = (text: string): string => excerpt(text.replace(/\s+/g, ' '), 160);
  return sections(
    `Trained ${record.model} by ${record.method} on ${counted(rows.training.used, 'row')}: ` +
      `${counted(record.steps, 'step')} in ${duration(record.seconds)} on ${record.device}.`,
    table([`On ${counted(after.rows, `${measuredOn} row`)}`, 'Before', 'After'], figures),
    changeText(record),
    ...samples
      .slice(0, 2)
      .map(
        (one) =>
          `Prompt: ${said(one.prompt)}\nBefore: ${said(one.before)}\nAfter:  ${said(one.after)}`,
      ),
    tooLong > 0 &&
      `Left out as too long: ${counted(tooLong, 'row')}. --max-length raises the limit.`,
    `The ${record.method === 'reward' ? 'reward model' : 'adapter'} is in ${record.out}.`,
  );
}
