import { estimateMessageTokens } from '../../core/conversation.ts';
import type { ModelRequest } from '../../core/model.ts';
import { worstUsage } from '../../core/worst-usage.ts';

/** A call's tokens, prompt and reply limit together, before it is made. */
export interface TokenNeeds {
  /** From the length of the text. */
  likely: number;
  most: number;
}

export function needsOfRequest(request: ModelRequest): TokenNeeds {
  const { inputTokens, outputTokens } = worstUsage(request);
  return {
    likely: estimateMessageTokens(request.messages) + outputTokens,
    most: inputTokens + outputTokens,
  };
}

export const needsOfTexts = (texts: string[]): TokenNeeds =>
  needsOfRequest({ messages: texts.map((content) => ({ role: 'user', content })) });
