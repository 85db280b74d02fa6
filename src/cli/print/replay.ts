import type { Prediction } from '../../analysis/replay/prediction.ts';
import {
  fixed,
  interval,
  percent,
  shortRate,
  signed,
  whole,
  withInterval,
} from '../../core/amounts.ts';
import { counted } from '../../core/text.ts';
import type { Replay } from '../../workflows/ledger/replay.ts';
import { warningLines } from './common.ts';
import { exclusionsText, rulesText } from './ledger.ts';
import { sections, table } from './table.ts';

function summary(replay: Replay): string {
  const { debates, questions, models, cells, rules, weights, excluded, accuracy, calls } = replay;
  return [
    `Debates    ${whole(debates)} on ${counted(questions, 'question')} by ${counted(models.length, 'model')}: ${counted(cells.collapse, 'collapse')}, ${counted(cells.correction, 'correction')}`,
    `Rules      ${rulesText(rules)}`,
    `Left out   ${exclusionsText(excluded)}`,
    `No policy  ${shortRate(accuracy)} right, in ${counted(calls, 'call')}`,
    `Utility    in points, with a collapse weighing ${weights.collapse} and a correction ${weights.correction}`,
  ].join('\n');
}

const policyTable = ({ policies }: Replay): string =>
  table(
    [
      'policy',
      'fired',
      'prevented',
      'lost',
      'utility',
      '95% interval',
      'break-even',
      'right if live',
      'calls saved',
    ],
    policies.map((policy) => [
      policy.name,
      ...[policy.fired, policy.prevented, policy.lost].map(whole),
      signed(policy.utility, 2),
      interval(policy, (end) => signed(end, 2)),
      fixed(policy.breakEvenWeight),
      policy.approximate ? '-' : percent(policy.accuracy.rate),
      whole(policy.callsSaved),
    ]),
  );

const ladderTable = ({ policies }: Replay): string =>
  table(
    ['a collapse weighs', ...(policies[0]?.ladder ?? []).map(({ weight }) => String(weight))],
    policies.map(({ name, ladder }) => [name, ...ladder.map(({ utility }) => signed(utility, 2))]),
  );

const trainedLines = ({ policies }: Replay): string =>
  policies
    .filter(({ validation }) => validation !== 'fixed')
    .map(
      ({ name, validation, approximate, description }) =>
        `${name} (${validation}${approximate ? ', approximate' : ''}), when trained on all: ${description}`,
    )
    .join('\n');

function predictionText(title: string, prediction: Prediction | null): string {
  if (!prediction) return `${title}: too few collapses to learn from.`;
  const { sets, gain } = prediction;
  const aucs = sets.map(({ throughRound, auc }) => `${fixed(auc, 3)} after round ${throughRound}`);
  return `${title}: ${aucs.join(', ')}\nRound 1 adds ${withInterval(gain.difference, gain, (value) => signed(value, 3))}`;
}

export const replayText = (replay: Replay): string =>
  sections(
    summary(replay),
    policyTable(replay),
    ladderTable(replay),
    trainedLines(replay),
    predictionText('Out-of-fold AUC for collapse', replay.prediction),
    replay.referencePrediction !== undefined &&
      predictionText('Reference AUC, which uses the gold answer', replay.referencePrediction),
    replay.policy && `Saved ${replay.policy.description}`,
    warningLines(replay.warnings),
  );
