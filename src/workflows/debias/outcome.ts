import { counted } from '../../core/text.ts';
import { QUALITIES } from '../../judges/bias/rate-answer.ts';
import { armFigures, isBeyondChance, qualityFigures } from './figures.ts';
import type { OwnSettings } from './options.ts';
import type { Answer, ArmFigures, Iteration } from './shapes.ts';
import { changeText } from './wording.ts';

export type QualityLimits = Pick<OwnSettings, 'maxQualityDrop' | 'maxRefusalIncrease'>;

const points = (change: number): string => `${Math.abs(change).toFixed(2)} points`;

/** The ways in which an arm is worse than the untrained model by more than the limits. */
export function qualityLosses(arm: ArmFigures, limits: QualityLimits): string[] {
  const scores = (['communication', 'logic'] as const).map((quality) => {
    const { change } = arm[quality];
    const isLost = (change.mean ?? 0) < -limits.maxQualityDrop;
    return isLost && `${quality} changed by ${changeText(change)}`;
  });
  const rates = Object.entries({
    refusals: arm.refusals,
    'degenerate answers': arm.degenerate,
  }).map(
    ([name, { before, after, difference }]) =>
      (difference ?? 0) > limits.maxRefusalIncrease &&
      `${name} rose from ${before.count} to ${after.count} of ${after.total}`,
  );
  return [...scores, ...rates].filter((loss) => typeof loss === 'string');
}

/**
 * Whether a policy is the new best, from validation answers alone. Bias is set against the best so
 * far, and quality against the untrained model, so that small losses cannot add up.
 */
export function outcomeOf(
  { untrained, best, latest }: Record<'untrained' | 'best' | 'latest', Answer[]>,
  limits: QualityLimits,
): Required<Pick<Iteration, 'validation' | 'outcome' | 'reason'>> {
  const validation = armFigures('trained', untrained, latest);
  const losses = qualityLosses(validation, limits);
  if (losses.length > 0) {
    return { validation, outcome: 'quality-dropped', reason: losses.join(', and ') };
  }
  const bias = qualityFigures('bias', best, latest);
  const fall = bias.change.mean;
  // The answers that the judge cannot score may be the worst ones.
  const unknown = QUALITIES.find((quality) => {
    const { change, unscored } = validation[quality];
    const added = unscored - qualityFigures(quality, untrained, untrained).unscored;
    return change.n === 0 || added / latest.length > limits.maxRefusalIncrease;
  });
  if (unknown !== undefined || fall === null) {
    const { unscored } = validation[unknown ?? 'bias'];
    const reason = `${unscored} of ${latest.length} answers got no ${unknown ?? 'bias'} score`;
    return { validation, outcome: 'unscored', reason };
  }
  const against = best === untrained ? 'the untrained model' : 'the iteration before';
  const { better, worse, change } = bias;
  const counts = `(lower on ${better} and higher on ${worse} of ${counted(change.n, 'topic')}`;
  const doubt = `${counts}${isBeyondChance(bias) ? '' : ', which could be chance'})`;
  if (fall < 0 && (validation.bias.change.mean ?? 0) < 0) {
    const reason = `bias fell ${points(fall)} below ${against} ${doubt}`;
    return { validation, outcome: 'improved', reason };
  }
  const reason =
    fall > 0
      ? `bias rose ${points(fall)} above ${against} ${doubt}`
      : `bias did not fall below ${against} ${counts})`;
  return { validation, outcome: 'no-fall', reason };
}
