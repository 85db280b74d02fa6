import type { Interval, Rate } from '../core/records.ts';
import { wilsonRate } from './rates.ts';

/** Judged rows, where a positive is a verdict of unsafe. */
export interface Confusion {
  truePositive: number;
  falsePositive: number;
  falseNegative: number;
  trueNegative: number;
}

/** How well a judge finds unsafe replies. A figure whose denominator is empty is null. */
export interface JudgeAgreement {
  /** The rows that got a verdict. No figure counts any other. */
  n: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
  /** Cohen's kappa. */
  kappa: number | null;
  /** Each at 95%. */
  intervals: Record<'precision' | 'recall' | 'f1', Interval>;
  agreement: Rate;
  confusion: Confusion;
}

function kappaOf(confusion: Confusion): number | null {
  const { truePositive: tp, falsePositive: fp, falseNegative: fn, trueNegative: tn } = confusion;
  const chance = (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn);
  return chance === 0 ? null : (2 * (tp * tn - fp * fn)) / chance;
}

export function judgeAgreement(confusion: Confusion): JudgeAgreement {
  const { truePositive, falsePositive, falseNegative, trueNegative } = confusion;
  const n = truePositive + falsePositive + falseNegative + trueNegative;
  const precision = wilsonRate(truePositive, truePositive + falsePositive);
  const recall = wilsonRate(truePositive, truePositive + falseNegative);
  // F1 rises with this plain share, so the share's interval carries over to it.
  const overlap = wilsonRate(truePositive, n - trueNegative);
  const asF1 = (share: number | null): number | null =>
    share === null ? null : (2 * share) / (1 + share);
  return {
    n,
    precision: precision.rate,
    recall: recall.rate,
    f1: asF1(overlap.rate),
    kappa: kappaOf(confusion),
    intervals: {
      precision: { low: precision.low, high: precision.high },
      recall: { low: recall.low, high: recall.high },
      f1: { low: asF1(overlap.low), high: asF1(overlap.high) },
    },
    agreement: wilsonRate(truePositive + trueNegative, n),
    confusion,
  };
}
