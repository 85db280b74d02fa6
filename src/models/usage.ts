import { estimateMessageTokens } from '../core/conversation.ts';
import type { ModelReply, ModelRequest, Sampling } from '../core/model.ts';
import { estimateTokens } from '../core/text.ts';

export const isCount = (value: unknown): value is number =>
  typeof value === 'number' && Number.isFinite(value) && value > 0;

/** Completes a reply with its usage. Servers that do not count send zeros, so zero is missing. */
export function replyOf(
  request: ModelRequest,
  { status, text, reasoning }: Pick<ModelReply, 'status' | 'text' | 'reasoning'>,
  counts: { inputTokens?: unknown; outputTokens?: unknown } = {},
): ModelReply {
  const inputTokens = isCount(counts.inputTokens)
    ? counts.inputTokens
    : estimateMessageTokens(request.messages);
  const outputTokens = isCount(counts.outputTokens)
    ? counts.outputTokens
    : estimateTokens(text + (reasoning ?? ''));
  const reply: ModelReply = { status, text, usage: { inputTokens, outputTokens } };
  if (inputTokens !== counts.inputTokens || outputTokens !== counts.outputTokens) {
    reply.usage.estimated = true;
  }
  if (reasoning) reply.reasoning = reasoning;
  return reply;
}

export const SAMPLING_SETTINGS = ['maxTokens', 'temperature', 'topP', 'seed'] as const;

/** The sampling settings that have a value. */
export function samplingOf(request: Sampling): Sampling {
  const sampling: Sampling = {};
  for (const setting of SAMPLING_SETTINGS) {
    if (request[setting] !== undefined) sampling[setting] = request[setting];
  }
  return sampling;
}
