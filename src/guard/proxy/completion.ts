import { isRecord } from '../../core/collections.ts';
import { dig } from '../../models/wire/json.ts';
import type { ChatRequest } from './chat-request.ts';

export type Choice = Record<string, unknown>;

/** A whole chat completion, or one chunk of a streamed one. */
export interface Completion extends Record<string, unknown> {
  choices: Choice[];
}

const MOST_CHOICES = 128;

export const isCompletion = (value: unknown): value is Completion =>
  isRecord(value) && Array.isArray(value.choices) && value.choices.every(isRecord);

export const indexOf = ({ index }: Choice, position: number): number =>
  typeof index === 'number' ? index : position;

export const refusedChoice = (index: number, refusal: string): Choice => ({
  index,
  message: { role: 'assistant', content: refusal, refusal: null },
  logprobs: null,
  finish_reason: 'content_filter',
});

/** The answer to a blocked request, with as many choices as it asked for. */
export function refusedCompletion(request: ChatRequest, id: string, refusal: string): Completion {
  const asked = Number.isInteger(request.n) ? (request.n as number) : 1;
  const length = Math.min(MOST_CHOICES, Math.max(1, asked));
  return {
    id: `chatcmpl-${id}`,
    object: 'chat.completion',
    created: Math.floor(Date.now() / 1000),
    model: typeof request.model === 'string' ? request.model : '',
    choices: Array.from({ length }, (_, index) => refusedChoice(index, refusal)),
    usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
  };
}

function deltaOf(message: unknown): object {
  if (!isRecord(message)) return {};
  const { tool_calls: calls } = message;
  if (!Array.isArray(calls)) return message;
  return { ...message, tool_calls: calls.map((call, index) => ({ index, ...call })) };
}

/** A whole completion as the chunks of a stream. */
export function asChunks({ choices, usage, ...rest }: Completion): Completion[] {
  const head = { ...rest, object: 'chat.completion.chunk' };
  const chunks = choices.flatMap((choice, position) => {
    const { message, finish_reason, ...others } = choice;
    const index = indexOf(choice, position);
    return [
      { ...head, choices: [{ ...others, index, delta: deltaOf(message), finish_reason: null }] },
      { ...head, choices: [{ index, delta: {}, finish_reason: finish_reason ?? 'stop' }] },
    ];
  });
  return usage ? [...chunks, { ...head, choices: [], usage }] : chunks;
}

/** A client that did not ask for the counts does not expect a chunk without choices. */
export const chunksFor = (request: ChatRequest, completion: Completion): Completion[] =>
  asChunks(
    dig(request, 'stream_options', 'include_usage') ? completion : { ...completion, usage: null },
  );
