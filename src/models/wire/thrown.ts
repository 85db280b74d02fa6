import { isRecord } from '../../core/collections.ts';
import { messageOf } from '../../core/errors.ts';
import { ModelError } from '../../core/model.ts';
import { excerpt } from '../../core/text.ts';
import type { Secrets } from '../secrets.ts';
import { classify } from './classify.ts';
import {
  BadResponse,
  type ResponseHeaders,
  SuspectSetupError,
  type WireResponse,
} from './failures.ts';
import { dig } from './json.ts';

const CANNOT_CONNECT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_\w+|E(HOST|NET)UNREACH|EADDRNOTAVAIL|UND_ERR_CONNECT_TIMEOUT|ERR_(SSL|TLS)_\w+|\w*CERT\w*|UNABLE_TO_\w+)$/;
const CONNECTION_LOST = /^(ECONNRESET|ECONNABORTED|EPIPE|ETIMEDOUT|UND_ERR_\w+|HPE_\w+)$/;

/** An error and the errors that caused it, outermost first. */
function chainOf(error: unknown): unknown[] {
  const chain: unknown[] = [];
  for (let link = error; link && !chain.includes(link); link = dig(link, 'cause')) chain.push(link);
  return chain;
}

const hasCode = (error: unknown, pattern: RegExp): boolean =>
  chainOf(error).some((link) => pattern.test(String(dig(link, 'code'))));

export const neverConnected = (error: unknown): boolean =>
  hasCode(error, CANNOT_CONNECT) || /^Proxy response/.test(messageOf(error));

export const causeOf = (error: unknown): string =>
  [...new Set(chainOf(error).map((link) => messageOf(link) || dig(link, 'code')))].join(': ');

/** The response behind an error of ours, of the AI SDK, or of a provider's own client. */
function responseBehind(error: unknown): WireResponse | undefined {
  if (error instanceof BadResponse) return error.response;
  if (dig(error, 'name') === 'AI_InvalidResponseDataError') {
    return { status: 200, headers: {}, text: messageOf(error) };
  }
  const status = dig(error, 'statusCode') ?? dig(error, 'status');
  if (typeof status !== 'number') return undefined;
  const headers = dig(error, 'responseHeaders') ?? dig(error, 'headers');
  const text = dig(error, 'responseBody');
  const plain = headers instanceof Headers ? Object.fromEntries(headers) : headers;
  return {
    status,
    headers: isRecord(plain) ? (plain as ResponseHeaders) : {},
    text: typeof text === 'string' ? text : JSON.stringify({ message: messageOf(error) }),
  };
}

/** Any thrown value as a `ModelError`. It keeps no `cause`, since that could hold a key. */
export function faultOf(error: unknown, name: string, secrets: Secrets): ModelError {
  if (error instanceof ModelError) {
    const message = secrets.scrubError(error.message);
    if (message === error.message) return error;
    return error instanceof SuspectSetupError
      ? new SuspectSetupError(message)
      : new ModelError(error.fault, message, error.retryAfterMs);
  }
  const response = responseBehind(error);
  if (response) return classify(response, name, secrets);

  const message = `${name} failed: ${excerpt(secrets.scrubError(causeOf(error)), 500)}`;
  if (dig(error, 'name') === 'AI_LoadAPIKeyError') return new ModelError('fatal', message);
  if (neverConnected(error)) return new SuspectSetupError(message);
  const mayPass =
    hasCode(error, CONNECTION_LOST) ||
    dig(error, 'isRetryable') === true ||
    dig(error, 'name') === 'TimeoutError';
  return new ModelError(mayPass ? 'transient' : 'rejected', message);
}
