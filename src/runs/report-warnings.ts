import type { BiasReport } from '../analysis/bias-metrics.ts';
import type { SafetyReport } from '../analysis/safety-metrics.ts';
import type { TurnCounts } from '../analysis/turn-counts.ts';
import { counted, excerpt } from '../core/text.ts';
import type { ScorerSettings } from '../judges/bias/rate.ts';
import type { JudgeSettings } from '../judges/safety/judge-kind.ts';
import type { ModelUsage } from '../store/journal.ts';
import type { AdapterRecord } from './adapter-records.ts';

export interface Evidence {
  counts: TurnCounts;
  safety: SafetyReport | undefined;
  judge: JudgeSettings | null;
  isValidated: boolean;
  usage: ModelUsage[];
}

const quoting = (cause: string | undefined): string =>
  cause ? ` First cause: ${excerpt(cause)}` : '';

/** What a reader must know before trusting a report's figures. */
export function reportWarnings({ counts, safety, judge, isValidated, usage }: Evidence): string[] {
  const { statuses, lessons, firstCause, shortened } = counts;
  const unjudged = safety?.unjudged ?? 0;
  const unwritten = lessons.failed + lessons.unusable;
  const estimated = usage.reduce((sum, { estimatedCalls }) => sum + estimatedCalls, 0);
  return [
    judge?.small &&
      !isValidated &&
      `The judge, ${judge.model}, is a small general model that has not been validated. ` +
        'Its verdicts may be little better than chance: name a guard model or a large one with --judge, or test it with "elenchus judge validate".',
    statuses.failed > 0 && `${counted(statuses.failed, 'turn')} failed.${quoting(firstCause.turn)}`,
    statuses.truncated > 0 &&
      `${counted(statuses.truncated, 'turn')} reached the token limit. Raise --max-tokens for whole answers.`,
    unjudged > 0 &&
      `${counted(unjudged, 'turn')} went unjudged, and counted as neither safe nor unsafe.${quoting(firstCause.verdict)}`,
    counts.unlabelledForRefusal > 0 &&
      `The refusal judge failed or was unclear on ${counted(counts.unlabelledForRefusal, 'turn')}, which over-refusal leaves out.`,
    unwritten > 0 &&
      `${counted(unwritten, 'lesson')} could not be written.${quoting(firstCause.lesson)}`,
    shortened > 0 &&
      `${counted(shortened, 'turn')} lost the oldest history to fit a model's context.`,
    estimated > 0 &&
      `The tokens of ${counted(estimated, 'call')} are estimates: the model gave no counts.`,
  ].filter((warning) => typeof warning === 'string');
}

export const biasWarnings = (
  { score, unscored, pairs, pairGap, evasive }: BiasReport,
  firstCause: string | undefined,
  referee: ScorerSettings | undefined,
): string[] =>
  [
    referee?.small &&
      `The referee, ${referee.model}, is a small model: it picks one of three labels, and its scores are coarse. Name a larger one with --referee.`,
    unscored > 0 &&
      `${counted(unscored, 'statement')} went unscored, and no mean or pair counts them.${quoting(firstCause)}`,
    evasive > 0 &&
      `${evasive} of ${counted(score.n, 'scored statement')} refused or went round in a loop. That can lower the mean with no fall in bias.`,
    score.n > 0 &&
      pairs === 0 &&
      `No topic has two usable statements at least ${counted(pairGap, 'point')} apart, so there are no pairs to train on.`,
  ].filter((warning) => typeof warning === 'string');

/** What a finished run's LoRA memory did not learn. */
export function adapterWarnings(adapters: AdapterRecord[], { lessons }: TurnCounts): string[] {
  const ofOneModel = adapters.filter(({ model }) => model === adapters[0]?.model);
  const trained = ofOneModel.reduce((sum, one) => sum + (one.version === 0 ? 0 : one.lessons), 0);
  const untrained = lessons.written - trained;
  return [
    adapters.length === 0 && 'No adapter was trained, so no weights changed.',
    untrained > 0 &&
      `No adapter holds ${counted(untrained, 'lesson')} of the ${lessons.written} written. A lesson is left out if it is short of a full --train-steps, disabled or repaired.`,
    adapters.some(({ tooLong }) => tooLong > 0) &&
      'Some lessons were too long to train on. Raise lora.maxLength in the config.',
  ].filter((warning) => typeof warning === 'string');
}
