import type { Model } from '../../core/model.ts';
import { asCompletion } from '../conversation.ts';
import { replyOf } from '../usage.ts';
import { dig } from '../wire/json.ts';
import type { Link } from '../wire/link.ts';
import type { WireRequest } from '../wrappers/quirks.ts';
import { statusOf } from './finish.ts';
import { samplingFields, tokenCounts } from './openai-fields.ts';

/** A raw completion. The SDK's own would put "user:" and "assistant:" around every prompt. */
export function completionGenerate(link: Link, model: string, name: string): Model['generate'] {
  return (request: WireRequest, options) => {
    const body = { model, ...asCompletion(request.messages), ...samplingFields(request) };
    return link.post('/completions', body, options?.signal, (response) => {
      const text = dig(response, 'choices', 0, 'text');
      if (typeof text !== 'string' && text !== null) return undefined;
      const raw = String(dig(response, 'choices', 0, 'finish_reason') ?? '');
      return replyOf(
        request,
        { status: statusOf({ raw }, text ?? '', name), text: text ?? '' },
        tokenCounts(response),
      );
    });
  };
}
