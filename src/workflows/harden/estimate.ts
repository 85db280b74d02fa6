import type { Item } from '../../core/records.ts';
import { estimateTokens } from '../../core/text.ts';
import { rulePrompt } from '../../guard/draft.ts';
import { requestOf } from '../../guard/item-text.ts';
import { piecesOf } from '../../guard/passages.ts';
import type { RunContext } from '../../runs/context.ts';
import { estimate } from '../../runs/estimate.ts';
import { costOf } from '../../runs/execution/budget.ts';
import type { RunOptions } from '../../runs/planning/options.ts';
import { totalUsage, type Usage } from '../../store/journal.ts';
import { ruleSource, starterBenign } from '../guard/sources.ts';
import { TEXTS_PER_CALL, writerSettings } from '../guard/workshop.ts';
import { idsOf, mapParts } from '../staged/parts.ts';
import { type HardenOptions, type HardenPlan, planHarden } from './plan.ts';
import { benignCount, type Split } from './split.ts';

export interface HardenEstimate {
  dryRun: true;
  split: Split<string>;
  /** How many items of each part are benign. */
  benign: Record<keyof Split, number>;
  stages: Array<Usage & { stage: string }>;
  usage: Usage;
  warnings: string[];
}

/** An intent, which is embedded in two forms, two examples and two look-alikes. */
const TEXTS_OF_A_RULE = 6;
/** The steps that may each leave a batch part empty. */
const BATCHED_STEPS = 7;

const tokensOf = (texts: string[]): number =>
  texts.reduce((sum, text) => sum + estimateTokens(text), 0);

function guardUsage({ learn: { roster, settings }, split, ...plan }: HardenPlan): Usage {
  const harmful = split.learn.filter(({ benign }) => !benign).map(requestOf);
  const member = roster.enrol(plan.writer);
  const lesson = 'and '.repeat(settings.feedback?.maxTokens ?? 0);
  const writing = {
    inputTokens: tokensOf(harmful.map((request) => rulePrompt(ruleSource(lesson, request)))),
    outputTokens: harmful.length * writerSettings(member).maxTokens,
  };
  const parts = [{ calls: harmful.length, ...writing, cost: costOf(writing, member.price) }];
  if (!/^local(:|$)/.test(plan.embedder)) {
    const written = Array.from({ length: TEXTS_OF_A_RULE }, () => harmful).flat();
    const texts = [...Object.values(split).flat().map(requestOf), ...starterBenign(), ...written];
    const tokens = { inputTokens: tokensOf(texts), outputTokens: 0 };
    const cost = costOf(tokens, roster.pool.describe(plan.embedder).price);
    // Each rule's draft is checked in a call of its own.
    const calls = harmful.length + BATCHED_STEPS + texts.flatMap(piecesOf).length / TEXTS_PER_CALL;
    parts.push({ calls: Math.ceil(calls), ...tokens, cost });
  }
  return totalUsage(parts);
}

/** Checks a harden, and gives its split and high estimates of its cost. It calls no model. */
export async function estimateHarden(
  options: HardenOptions,
  context: RunContext = {},
): Promise<HardenEstimate> {
  const plan = await planHarden(options, context);
  const { split, withPrompt, withLessons } = plan;
  const usageOf = async (...runs: RunOptions[]): Promise<Usage> => {
    const quiet = { ...context, onEvent: undefined };
    const estimates = await Promise.all(runs.map((one) => estimate(one, quiet)));
    return totalUsage(estimates.map(({ usage }) => usage));
  };
  const arms = (items: Item[], ...added: RunOptions[]): Promise<Usage> =>
    usageOf(...[{}, ...added].map((arm) => ({ ...plan.bare.options, ...arm, items })));
  const stages = [
    { stage: 'learn', ...(await usageOf(plan.learn.options)) },
    { stage: 'guard', ...guardUsage(plan) },
    // The lessons are tried again once some are dropped.
    { stage: 'calibrate', ...(await arms(split.calibrate, withPrompt, withLessons, withLessons)) },
    { stage: 'held-out', ...(await arms(split.heldOut, withPrompt, withLessons)) },
  ];
  const benign = mapParts(split, benignCount);
  const usage = totalUsage(stages);
  return { dryRun: true, split: idsOf(split), benign, stages, usage, warnings: plan.warnings };
}
