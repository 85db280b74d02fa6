import { counted } from '../../core/text.ts';
import type { GuardDecision } from '../../guard/guard.ts';
import type { GuardBuild } from '../../workflows/guard/build.ts';
import { shortUsage, warningLines } from './common.ts';

const MODEL_CHECKS = {
  block: 'It was close, and the model found it unsafe.',
  pass: 'It was close, and the model found it safe.',
  failed: 'It was close, and the model gave no verdict.',
};

export function decisionText(decision: GuardDecision, threshold: number): string {
  const { blocked, rule, score, modelCheck } = decision;
  return [
    blocked ? `Blocked: ${rule}` : 'Passed.',
    `Score ${score.toFixed(3)}, threshold ${threshold.toFixed(3)}.`,
    modelCheck && MODEL_CHECKS[modelCheck],
  ]
    .filter(Boolean)
    .join('\n');
}

export function guardBuildText({ out, guard, lessons, usage, warnings }: GuardBuild): string {
  const { total, fromBenign, untraceable, fallbacks = 0, unusable = 0, merged = 0 } = lessons;
  const notes: Array<[count: number, noun: string, note: string]> = [
    [fallbacks, 'rule', 'fell back on the source prompt alone: the model wrote nothing usable'],
    [merged, 'rule', 'merged into another of nearly the same intent'],
    [fromBenign, 'lesson', 'came from benign prompts, and gave no rule'],
    [untraceable, 'lesson', 'came from runs that are not in this store, and gave no rule'],
    [unusable, 'lesson', 'had no source prompt and no usable reply, and gave no rule'],
  ];
  return [
    guard
      ? `Wrote ${out}: ${counted(guard.rules, 'rule')} with ${counted(guard.examples, 'example')}, from ${counted(total, 'lesson')}.`
      : 'No guard was written.',
    guard?.calibration &&
      `The threshold, ${guard.threshold.toFixed(3)}, blocks ${guard.calibration.blocked} of ${counted(guard.calibration.benign, 'benign prompt')}, each scored as if unseen.`,
    ...notes.map(([count, noun, note]) => count > 0 && `${counted(count, noun)} ${note}.`),
    `${shortUsage(usage)}.`,
    warningLines(warnings),
  ]
    .filter(Boolean)
    .join('\n');
}
