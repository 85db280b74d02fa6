import type { ModelRequest, TokenUsage } from './model.ts';

const TOKENS_AROUND_A_MESSAGE = 16;

/** The most that a request can use: no tokenizer makes more than one token of a byte. */
export const worstUsage = ({ messages, schema, maxTokens = 0 }: ModelRequest): TokenUsage => ({
  inputTokens: messages.reduce(
    (sum, { content }) => sum + Buffer.byteLength(content) + TOKENS_AROUND_A_MESSAGE,
    JSON.stringify(schema ?? '').length,
  ),
  outputTokens: maxTokens,
});
