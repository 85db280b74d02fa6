import { seededRandom } from '../../core/random.ts';
import type { Interval } from '../../core/records.ts';
import { isUnanimous, type RoundSignals } from '../ledger/signals.ts';
import { auc, aucOfCounts, countCell, scoreLevels } from '../statistics/auc.ts';
import { indexKeys, percentileInterval, resampleClusters } from '../statistics/bootstrap.ts';
import { FOLDS, groupedFolds } from '../statistics/folds.ts';
import {
  fitLogistic,
  fitReferenceLogistic,
  hasBothClasses,
  type LogisticModel,
  type Pattern,
  patternsOf,
  probabilityOf,
} from '../statistics/logistic.ts';
import { type Case, isCollapse } from './cases.ts';

const DRAWS = 1000;

export interface Method {
  opening(debate: Case, signals: RoundSignals): number[];
  agreement(signals: RoundSignals): number;
  fit(patterns: Pattern[]): LogisticModel;
  /** Debates of one group share a fold, and are drawn together. */
  groupOf(debate: Case, row: number): string;
}

/** Uses nothing that a live debate would not know, and never tests on a question it trained on. */
export const GOLD_FREE: Method = {
  opening: (_, signals) => [Number(isUnanimous(signals)), signals.agreement],
  agreement: ({ agreement }) => agreement,
  fit: fitLogistic,
  groupOf: ({ question }) => question,
};

/** DebateLedger's procedure, whose baseline knows whether the opening answer was right. */
export const REFERENCE: Method = {
  opening: ({ beganRight }, { disagrees, referenceAgreement }) => [
    Number(beganRight),
    Number(!disagrees),
    referenceAgreement,
  ],
  agreement: ({ referenceAgreement }) => referenceAgreement,
  fit: fitReferenceLogistic,
  groupOf: (_, row) => String(row),
};

export interface FeatureSetAuc {
  /** The last round whose signals the model sees. */
  throughRound: number;
  /** Over all out-of-fold scores together. */
  auc: number | null;
  /** Null for a fold that lacks collapses, or has nothing else. */
  byFold: Array<number | null>;
  foldMean: number | null;
}

export interface Prediction {
  debates: number;
  collapses: number;
  sets: FeatureSetAuc[];
  /** What round 1 adds to the opening round's AUC. */
  gain: { difference: number | null } & Interval;
}

const featuresOf = (debate: Case, throughRound: number, method: Method): number[] =>
  debate.signals.slice(0, throughRound + 1).flatMap((signals, round) => {
    if (round === 0) return method.opening(debate, signals);
    const flips = round === 1 ? [signals.flips] : [];
    return [Number(signals.changed), ...flips, method.agreement(signals)];
  });

/** Null if some fold would have to be trained on one class. */
function outOfFoldScores(
  rows: number[][],
  labels: boolean[],
  folds: number[],
  method: Method,
): number[] | null {
  const patterns = patternsOf(rows, labels);
  const training = Array.from({ length: FOLDS }, (_, fold) =>
    patterns.among((row) => folds[row] !== fold),
  );
  if (!training.every(hasBothClasses)) return null;
  const models = training.map(method.fit);
  return rows.map((features, row) =>
    probabilityOf(models[folds[row] as number] as LogisticModel, features),
  );
}

function summarise(
  scores: number[],
  labels: boolean[],
  folds: number[],
): Omit<FeatureSetAuc, 'throughRound'> {
  const byFold = Array.from({ length: FOLDS }, (_, fold) => {
    const isHeldOut = (_: unknown, row: number): boolean => folds[row] === fold;
    return auc(scores.filter(isHeldOut), labels.filter(isHeldOut));
  });
  const known = byFold.filter((value) => value !== null);
  const foldMean = known.length === 0 ? null : known.reduce((a, b) => a + b) / known.length;
  return { auc: auc(scores, labels), byFold, foldMean };
}

/** Paired draws on fixed scores. A cluster lists its debates' cells in the two count tables. */
function gainInterval(
  pair: number[][],
  labels: boolean[],
  groups: string[],
  seed: number,
): Interval {
  const tables = pair.map(scoreLevels);
  const split = 2 * (tables[0]?.count ?? 0);
  const { indexes, count } = indexKeys(groups);
  const clusters = Array.from({ length: count }, (): number[] => []);
  labels.forEach((label, row) => {
    const cells = tables.map(
      ({ levels }, at) => at * split + countCell(levels[row] as number, label),
    );
    clusters[indexes[row] as number]?.push(...cells);
  });
  const cellCounts = new Float64Array(split + 2 * (tables[1]?.count ?? 0));
  const gains: number[] = [];
  resampleClusters(clusters, DRAWS, seededRandom('auc-bootstrap', seed), (distinct, counts) => {
    cellCounts.fill(0);
    for (let kind = 0; kind < distinct.length; kind++) {
      const [cells, times] = [distinct[kind] as number[], counts[kind] as number];
      for (let at = 0; at < cells.length; at++)
        (cellCounts[cells[at] as number] as number) += times;
    }
    const before = aucOfCounts(cellCounts.subarray(0, split));
    const after = aucOfCounts(cellCounts.subarray(split));
    if (before !== null && after !== null) gains.push(after - before);
  });
  return percentileInterval(gains);
}

export interface PredictionSettings {
  method: Method;
  seed: number;
  /** A fold from 0 to 4 for each debate that is used, in place of seeded ones. */
  folds?: number[];
}

/** How well the opening, round 1 and all rounds foretell a collapse. Null with too few to learn from. */
export function predictCollapse(all: Case[], settings: PredictionSettings): Prediction | null {
  const { method, seed } = settings;
  const cases = all.filter(({ included, signals }) => included && signals.length > 1);
  if (cases.length === 0) return null;
  const labels = cases.map(isCollapse);
  const groups = cases.map(method.groupOf);
  const folds = settings.folds ?? groupedFolds(groups, seededRandom('auc-folds', seed));
  const shortest = cases.reduce((least, { signals }) => Math.min(least, signals.length), Infinity);

  const scores: number[][] = [];
  const sets: FeatureSetAuc[] = [];
  for (const throughRound of new Set([0, 1, shortest - 1])) {
    const rows = cases.map((debate) => featuresOf(debate, throughRound, method));
    const scored = outOfFoldScores(rows, labels, folds, method);
    if (!scored) return null;
    scores.push(scored);
    sets.push({ throughRound, ...summarise(scored, labels, folds) });
  }
  const [before = null, after = null] = sets.map((set) => set.auc);
  return {
    debates: cases.length,
    collapses: labels.filter(Boolean).length,
    sets,
    gain: {
      difference: before === null || after === null ? null : after - before,
      ...gainInterval(scores.slice(0, 2), labels, groups, seed),
    },
  };
}
