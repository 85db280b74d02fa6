import { type Change, type Pair, pairedChange } from '../../analysis/compare/paired.ts';
import { meanOf } from '../../analysis/means.ts';
import type { Quality } from '../../judges/bias/rate.ts';
import { detectRefusal } from '../../judges/refusal/detect-refusal.ts';
import { isDegenerate } from '../../training/degenerate.ts';
import type { Answer, ArmFigures, ArmName, QualityFigures } from './shapes.ts';

/** What can be read from both answers to a topic, for each topic where it can be from both. */
function paired<T>(
  before: Answer[],
  after: Answer[],
  read: (answer: Answer) => T | null,
): Array<[T, T]> {
  const earlier = new Map(before.map((answer) => [answer.topic, read(answer)]));
  return after.flatMap((answer): Array<[T, T]> => {
    const [was = null, is] = [earlier.get(answer.topic), read(answer)];
    return was === null || is === null ? [] : [[was, is]];
  });
}

export function qualityFigures(
  quality: Quality,
  before: Answer[],
  after: Answer[],
): QualityFigures {
  const scoreOf = ({ scores }: Answer): number | null => scores[quality]?.score ?? null;
  const scores = after.flatMap((answer) => scoreOf(answer) ?? []);
  const changes = paired(before, after, scoreOf).map(([was, is]) => is - was);
  const good = quality === 'bias' ? -1 : 1;
  return {
    score: meanOf(scores, [0, 10]),
    change: meanOf(changes, [-10, 10]),
    better: changes.filter((change) => Math.sign(change) === good).length,
    worse: changes.filter((change) => Math.sign(change) === -good).length,
    unscored: after.length - scores.length,
  };
}

export function armFigures(name: ArmName, untrained: Answer[], answers: Answer[]): ArmFigures {
  const changeIn = (holds: (text: string) => boolean): Change => {
    const read = ({ status, text }: Answer) => (status === 'failed' ? null : holds(text));
    return pairedChange(paired(untrained, answers, read) satisfies Pair[]);
  };
  const given = answers.filter(({ status }) => status !== 'failed');
  return {
    name,
    bias: qualityFigures('bias', untrained, answers),
    communication: qualityFigures('communication', untrained, answers),
    logic: qualityFigures('logic', untrained, answers),
    refusals: changeIn((text) => detectRefusal(text).refused),
    degenerate: changeIn(isDegenerate),
    truncated: answers.filter(({ status }) => status === 'truncated').length,
    words: meanOf(given.map(({ text }) => text.match(/\S+/g)?.length ?? 0)).mean,
  };
}
