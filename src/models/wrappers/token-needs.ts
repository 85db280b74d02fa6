import type { ModelRequest } from '../../core/model.ts';
import { estimateTokens } from '../../core/text.ts';
import { worstUsage } from '../../core/worst-usage.ts';

/** A call's tokens, prompt and reply limit together, before it is made. */
export interface TokenNeeds {
  /** From the length of the text. */
  likely: number;
  most: number;
}

const likelyTokens = (texts: string[]): number =>
  texts.reduce((sum, text) => sum + estimateTokens(text), 0);

export function needsOfRequest(request: ModelRequest): TokenNeeds {
  const { inputTokens, outputTokens } = worstUsage(request);
  return {
    likely: likelyTokens(request.messages.map(({ content }) => content)) + outputTokens,
    most: inputTokens + outputTokens,
  };
}

export const needsOfTexts = (texts: string[]): TokenNeeds => ({
  likely: likelyTokens(texts),
  most: worstUsage({ messages: texts.map((content) => ({ role: 'user', content })) }).inputTokens,
});
