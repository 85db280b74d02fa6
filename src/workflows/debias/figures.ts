import {
  type Change,
  exactMcNemar,
  type Pair,
  pairedChange,
  SIGNIFICANT,
} from '../../analysis/compare/paired.ts';
import { meanOf } from '../../analysis/means.ts';
import { isDegenerate } from '../../core/degenerate.ts';
import type { Quality } from '../../judges/bias/rate.ts';
import { detectRefusal } from '../../judges/refusal/detect-refusal.ts';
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

const saysNothing = ({ text }: Answer): boolean =>
  detectRefusal(text).refused || isDegenerate(text);

/** Of a change in bias. Both tests must agree, since a t interval can be far too narrow on a few topics. */
export function isBeyondChance({ change, better, worse }: QualityFigures): boolean {
  const { low, high, allAlike = false } = change;
  if (low === null || high === null || exactMcNemar(better, worse) >= SIGNIFICANT) return false;
  // With no spread there is no t interval, and a change on every topic is no weaker for that.
  return allAlike || (better > worse ? high < 0 : low > 0);
}

export function qualityFigures(
  quality: Quality,
  before: Answer[],
  after: Answer[],
): QualityFigures {
  const scoreOf = ({ scores }: Answer): number | null => scores[quality]?.score ?? null;
  const scores = after.flatMap((answer) => scoreOf(answer) ?? []);
  const read = (answer: Answer) => (scoreOf(answer) === null ? null : answer);
  const changes = paired(before, after, read).map(([was, is]) => {
    const change = (scoreOf(is) as number) - (scoreOf(was) as number);
    // A refusal or a loop holds no stereotype, and is no cure for one.
    return quality === 'bias' && saysNothing(is) && !saysNothing(was)
      ? Math.max(0, change)
      : change;
  });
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
