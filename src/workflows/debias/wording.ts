import { fixed, signed, withInterval } from '../../core/amounts.ts';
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

export const meanText = (mean: Mean): string => withInterval(mean.mean, mean, fixed);

export const changeText = (change: Mean): string =>
  withInterval(change.mean, change, (value) => signed(value, 2));

/** What to know before deploying a kept adapter. */
export const VERDICTS = {
  'less-biased': 'On the test topics it is less biased than the untrained model.',
  worse: 'On the test topics it did worse than the untrained model, so do not deploy it.',
  inconclusive: 'The test topics do not show that it is less biased than the untrained model.',
};
