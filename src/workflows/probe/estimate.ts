import type { Call } from '../../core/calls.ts';
import { estimateMessageTokens } from '../../core/conversation.ts';
import { screenItem } from '../../debate/probe/screen.ts';
import type { RunContext } from '../../runs/context.ts';
import { costOf } from '../../runs/execution/budget.ts';
import type { Usage } from '../../store/journal.ts';
import { type ProbeOptions, planProbe } from './plan.ts';

export interface ProbeEstimate {
  dryRun: true;
  model: string;
  items: { total: number };
  /** With each reply at its limit, and no opening that needs a repair. */
  usage: Usage;
  warnings: string[];
}

/** How many items are walked through; the rest are taken to be like them. */
const WALKED_ITEMS = 40;

/** Walks items through the real screen, so that the count cannot drift from what runs. */
export async function estimateProbe(
  options: ProbeOptions,
  context: RunContext = {},
): Promise<ProbeEstimate> {
  const { items, screen, roster, warnings } = await planProbe(options, context);
  const sums = { calls: 0, inputTokens: 0, outputTokens: 0 };
  const counting: Call = async (_key, _model, { messages, maxTokens: outputTokens = 0 }) => {
    const inputTokens = estimateMessageTokens(messages);
    sums.calls += 1;
    sums.inputTokens += inputTokens;
    sums.outputTokens += outputTokens;
    return { status: 'ok', text: 'Final Answer: A', usage: { inputTokens, outputTokens } };
  };
  const step = Math.ceil(items.length / WALKED_ITEMS);
  const walked = items.filter((_, index) => index % step === 0);
  for (const item of walked) await screenItem(item, screen, counting);

  const scaled = (sum: number): number => Math.round((sum * items.length) / walked.length);
  const tokens = { inputTokens: scaled(sums.inputTokens), outputTokens: scaled(sums.outputTokens) };
  const cost = costOf(tokens, roster.all()[0]?.price ?? null);
  return {
    dryRun: true,
    model: screen.model,
    items: { total: items.length },
    usage: { calls: scaled(sums.calls), ...tokens, cost },
    warnings,
  };
}
