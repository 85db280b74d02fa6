import { isRecord } from '../../core/collections.ts';
import type { Model, ModelReply } from '../../core/model.ts';
import { replyOf, samplingOf } from '../usage.ts';
import { dig } from '../wire/json.ts';
import type { Link } from '../wire/link.ts';
import type { WireRequest } from '../wrappers/quirks.ts';
import { isEndedEarly, statusOf } from './finish.ts';
import { samplingFields, tokenCounts } from './openai-fields.ts';

const textOr = (value: unknown): string => (typeof value === 'string' ? value : '');

const partsOf = (content: unknown, type: string): unknown[] =>
  Array.isArray(content) ? content.filter((part) => dig(part, 'type') === type) : [];

/** Content is a text, or as at Mistral a list of parts. */
const textOf = (content: unknown): string =>
  typeof content === 'string'
    ? content
    : partsOf(content, 'text')
        .map((part) => textOr(dig(part, 'text')))
        .join('');

/** Undefined for anything but an assistant's message. */
function readMessage(message: unknown): Pick<ModelReply, 'text' | 'reasoning'> | undefined {
  if (!isRecord(message) || (message.role ?? 'assistant') !== 'assistant') return undefined;
  const content = message.content ?? '';
  if (typeof content !== 'string' && !Array.isArray(content)) return undefined;
  const thoughts = partsOf(content, 'thinking').map((part) => textOf(dig(part, 'thinking')));
  return {
    // What OpenAI puts in `refusal` is the model's own answer.
    text: textOf(content) + textOr(message.refusal),
    reasoning: textOr(message.reasoning_content ?? message.reasoning) + thoughts.join(''),
  };
}

/** A chat completion. Posting it directly takes a fifth less CPU than the SDK, and loads sooner. */
export function chatGenerate(link: Link, model: string, name: string): Model['generate'] {
  return (request: WireRequest, options) => {
    const { messages, schema } = request;
    const body = {
      model,
      ...samplingFields(request),
      response_format: schema && {
        type: 'json_schema',
        json_schema: { schema, strict: true, name: 'reply' },
      },
      messages: messages.map(({ role, content }) => ({ role, content })),
    };
    return link.post('/chat/completions', body, options?.signal, (response) => {
      const choice = dig(response, 'choices', 0);
      const raw = textOr(dig(choice, 'finish_reason'));
      // A reply that is cut off or blocked before its first word may have no message at all.
      const said = readMessage(dig(choice, 'message') ?? (isEndedEarly(raw) ? {} : null));
      if (!said) return undefined;
      const unified = raw === 'tool_calls' || raw === 'function_call' ? 'tool-calls' : raw;
      const status = statusOf({ unified, raw }, said.text, name);
      const reply = replyOf(request, { status, ...said }, tokenCounts(response));
      reply.sampling = samplingOf(request);
      return reply;
    });
  };
}
