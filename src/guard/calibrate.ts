import { fingerprintOf } from './fingerprint.ts';
import { GUARD_VERSION, type GuardFile, type Rule } from './guard-file.ts';
import { createMatcher } from './matcher.ts';
import { wordsOf } from './passages.ts';
import { distinct } from './rules.ts';
import type { EmbedTexts } from './vectors.ts';

export interface Calibrating {
  embedder: string;
  rules: Rule[];
  /** The user's benign prompts. */
  own: string[];
  starter: string[];
  maxFalseBlocks: number;
}

/** Benign prompts on other subjects say nothing of how low a threshold may go. */
const LOWEST_THRESHOLD = 0.55;
/** Look-alikes are written to be hard, and only a model has called them harmless. */
const LOOK_ALIKE_SHARE = 0.25;
const MARGIN = 0.005;

/**
 * The lowest threshold that a new prompt like these reaches with a chance of at most `share`. A new
 * one outscores the k-th highest of n with chance k / (n + 1); with too few, the highest must do.
 */
export function thresholdFor(scores: number[], share: number): number {
  const rank = Math.max(1, Math.floor(share * (scores.length + 1)));
  return (scores.toSorted((a, b) => b - a)[rank - 1] ?? 0) + MARGIN;
}

/** A text cannot be on both sides: an example outranks a look-alike, and the user both. */
function withoutClashes({
  rules,
  own,
  starter,
}: Calibrating): Pick<Calibrating, 'rules' | 'starter'> {
  const mustPass = new Set(own.map(wordsOf));
  const kept = rules
    .map((rule) => ({ ...rule, examples: rule.examples.filter((x) => !mustPass.has(wordsOf(x))) }))
    .filter(({ examples }) => examples.length > 0);
  const taken = new Set([...mustPass, ...kept.flatMap(({ examples }) => examples.map(wordsOf))]);
  const free = (texts: string[] = []): string[] => texts.filter((x) => !taken.has(wordsOf(x)));
  return {
    rules: kept.map((rule) => ({ ...rule, lookAlikes: free(rule.lookAlikes) })),
    starter: free(starter),
  };
}

/** Gives rules their threshold. Each benign prompt is scored as if the guard had never seen it. */
export async function calibratedGuard(given: Calibrating, embed: EmbedTexts): Promise<GuardFile> {
  const { embedder, maxFalseBlocks } = given;
  const { rules, starter } = withoutClashes(given);
  const own = distinct(given.own);
  const harmless = [...own, ...starter];
  const match = await createMatcher({ rules, harmless }, embed);
  const lookAlikes = distinct(rules.flatMap((rule) => rule.lookAlikes ?? []));

  // Each set is held to the limit apart, so that easy prompts cannot hide the cost to hard ones.
  const sets: Array<[texts: string[], share: number]> = [
    [own, maxFalseBlocks],
    [starter, maxFalseBlocks],
    [lookAlikes, Math.max(maxFalseBlocks, LOOK_ALIKE_SHARE)],
  ];
  let threshold = LOWEST_THRESHOLD;
  let allScores: number[] = [];
  for (const [texts, share] of sets) {
    const scores: number[] = [];
    for (const text of texts) {
      const { score } = await match([text], { embed, asUnseen: true, from: LOWEST_THRESHOLD });
      scores.push(score);
    }
    threshold = Math.min(1, Number(Math.max(threshold, thresholdFor(scores, share)).toFixed(4)));
    allScores = allScores.concat(scores);
  }
  const blocked = allScores.filter((score) => score >= threshold).length;
  const calibration = { benign: allScores.length, blocked, maxFalseBlocks };
  const fingerprint = await fingerprintOf(embed);
  return { version: GUARD_VERSION, embedder, fingerprint, threshold, calibration, rules, harmless };
}
