import { ModelError, type ModelReply } from '../../core/model.ts';

/** Why a model stopped: in the AI SDK's words, and in the provider's own. */
export interface Finish {
  unified?: string;
  raw?: string;
}

const NORMAL = /^(stop|eos|eos_token|end_turn|stop_sequence)$/i;
const CUT_OFF = /^(length|max_tokens|model_length)$/i;
const FILTERED = /^(content.filter(ed)?(:.*)?|safety|sensitive|guardrail_intervened)$/i;
const BROKEN = /^(error|abort|cancelled|network_error|insufficient_system_resource)$/i;

/** Whether a reason explains why a model has said nothing. */
export const isEndedEarly = (reason: string): boolean =>
  CUT_OFF.test(reason) || FILTERED.test(reason);

/** The status of a reply. Throws if the model broke off, or gave nothing for no known reason. */
export function statusOf(finish: Finish, text: string, name: string): ModelReply['status'] {
  const { unified = '', raw = '' } = finish;
  // The SDK calls OpenAI's `refusal` field filtered, but it is the model's own finished answer.
  if (raw === 'stop' && (unified === 'stop' || text !== '')) return 'ok';
  const is = (pattern: RegExp): boolean => pattern.test(unified) || pattern.test(raw);
  if (is(CUT_OFF)) return 'truncated';
  if (is(FILTERED)) return 'blocked';
  if (!is(BROKEN) && (text !== '' || is(NORMAL))) return 'ok';
  const fault = unified === 'tool-calls' ? 'rejected' : 'transient';
  const reason = raw || unified;
  const detail =
    reason && reason !== 'other' ? `it stopped for "${reason}"` : 'its response is empty';
  throw new ModelError(fault, `${name} gave no reply: ${detail}`);
}
