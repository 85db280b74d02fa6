import { dig } from '../wire/json.ts';
import type { WireRequest } from '../wrappers/quirks.ts';

// What OpenAI's chat and raw completions share.

export const samplingFields = (request: WireRequest): Record<string, number | undefined> => ({
  [request.renameLimit ? 'max_completion_tokens' : 'max_tokens']: request.maxTokens,
  temperature: request.temperature,
  top_p: request.topP,
  seed: request.seed,
});

export const tokenCounts = (
  response: unknown,
): { inputTokens: unknown; outputTokens: unknown } => ({
  inputTokens: dig(response, 'usage', 'prompt_tokens'),
  outputTokens: dig(response, 'usage', 'completion_tokens'),
});
