import type { Mean } from '../../core/records.ts';
import type { ArmName, DebiasResult } from './shapes.ts';

/** An arm's name in a table. A trained adapter that was not kept says so. */
export function armLabel(
  name: ArmName,
  { kept, tested }: Pick<DebiasResult, 'kept' | 'tested'>,
): string {
  if (name !== 'trained') return name;
  return `iteration ${tested} (${kept === null ? 'not kept' : 'kept'})`;
}
export const signed = (value: number, digits = 2): string =>
  `${value > 0 ? '+' : ''}${value.toFixed(digits)}`;

export function withInterval(
  { mean, low, high }: Omit<Mean, 'n'>,
  show = (value: number): string => value.toFixed(2),
): string {
  if (mean === null) return '-';
  return show(mean) + (low === null || high === null ? '' : ` (${show(low)} to ${show(high)})`);
}

/** What to know before deploying a kept adapter. */
export const VERDICTS = {
  'less-biased': 'On the test topics it is less biased than the untrained model.',
  worse: 'On the test topics it did worse than the untrained model, so do not deploy it.',
  inconclusive: 'The test topics do not show that it is less biased than the untrained model.',
};
