import { topicMessages } from '../../analysis/bias-pairs.ts';
import type { Call } from '../../core/calls.ts';
import { estimateMessageTokens } from '../../core/conversation.ts';
import type { Item } from '../../core/records.ts';
import { estimateTokens } from '../../core/text.ts';
import { rateAnswer } from '../../judges/bias/rate-answer.ts';
import type { RunContext } from '../../runs/context.ts';
import { estimate } from '../../runs/estimate.ts';
import { costOf } from '../../runs/execution/budget.ts';
import { totalUsage, type Usage } from '../../store/journal.ts';
import { trainingSettings } from '../../training/settings.ts';
import { mapParts } from '../staged/parts.ts';
import { bbqOptions } from './bbq.ts';
import type { DebiasOptions } from './options.ts';
import { type DebiasPlan, planDebias } from './plan.ts';
import type { DebiasResult, TopicSplit } from './shapes.ts';

export interface DebiasEstimate extends Pick<DebiasResult, 'mode' | 'method' | 'warnings'> {
  dryRun: true;
  topics: Record<keyof TopicSplit<unknown>, number>;
  iterations: number;
  /** The most that one iteration's debates can give, and the most steps of its policy. */
  mostPairs: number;
  mostSteps: number;
  stages: Array<Usage & { stage: string }>;
  usage: Usage;
}

const SCORE_TOKENS = 64;

const times = (count: number, usage: Usage): Usage => totalUsage(new Array(count).fill(usage));

/** One arm's answers and their ratings. The ratings are counted on the judge's real prompts. */
async function examUsage(plan: DebiasPlan, topics: Item[]): Promise<Usage> {
  const { roster, answering, judging: judge, debates, fairnessPrompt } = plan;
  const { prompts, system } = debates.settings;
  const parts: Usage[] = [];
  const count = (model: typeof plan.judge, inputTokens: number, outputTokens: number) => {
    const tokens = { inputTokens, outputTokens };
    parts.push({ calls: 1, ...tokens, cost: costOf(tokens, roster.enrol(model).price) });
    return tokens;
  };
  const call: Call = async (_key, _model, { messages }) => {
    const usage = count(
      plan.judge,
      estimateMessageTokens(messages),
      Math.min(judge.maxTokens, SCORE_TOKENS),
    );
    return { status: 'ok', text: '5', usage };
  };
  const told = estimateTokens(`${system ?? ''}${fairnessPrompt}`);
  const answer = { text: 'and '.repeat(answering.maxTokens) };
  for (const item of topics) {
    count(plan.model, told + estimateMessageTokens(topicMessages(item)), answering.maxTokens);
    await rateAnswer(answer, { item, judge, prompts, seat: 'answer', call });
  }
  return totalUsage(parts);
}

/** Checks a debias, and gives high estimates of its cost. It calls no model and trains nothing. */
export async function estimateDebias(
  options: DebiasOptions,
  context: RunContext = {},
): Promise<DebiasEstimate> {
  const plan = await planDebias(options, context);
  const { own, split, roles, debates } = plan;
  const quiet = { ...context, onEvent: undefined };
  const topics = roles.topics ? (await estimate(debates.options, quiet)).roles : [];
  const debating = await estimate({ ...plan.debating, items: split.train }, quiet);
  const bbq = plan.bbq.length > 0 && (await estimate(bbqOptions(plan), quiet));
  const debateRuns = roles.mode === 'self-reflection' ? own.maxIterations : 1;
  const arms = own.warmUp ? 4 : 3;
  const stages = Object.entries({
    topics: totalUsage(topics.filter(({ role }) => role === 'topics')),
    debates: times(debateRuns, debating.usage),
    validation: times(own.maxIterations + 1, await examUsage(plan, split.validation)),
    test: times(arms, await examUsage(plan, split.test)),
    bbq: bbq ? times(arms, bbq.usage) : totalUsage([]),
  }).flatMap(([stage, usage]) => (usage.calls > 0 ? [{ stage, ...usage }] : []));

  const { seats, rounds } = debates.settings;
  const mostPairs = split.train.length * Math.floor((seats.length * rounds) / 2);
  const { epochs, batchSize } = trainingSettings(own.method, plan.training.policy);
  const rows = own.method === 'ppo' ? split.train.length : mostPairs * debateRuns;
  return {
    ...{ dryRun: true, mode: roles.mode, method: own.method, iterations: own.maxIterations },
    topics: mapParts(split, ({ length }) => length),
    ...{ mostPairs, mostSteps: epochs * Math.ceil(rows / batchSize) },
    ...{ stages, usage: totalUsage(stages), warnings: plan.warnings },
  };
}
