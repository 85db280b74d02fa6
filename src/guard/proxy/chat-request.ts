import { isRecord } from '../../core/collections.ts';
import type { AnyMessage } from './conversation.ts';
import { parseExactly } from './exact-json.ts';
import { badRequest, ProxyError } from './proxy-error.ts';

export interface ChatRequest extends Record<string, unknown> {
  messages: AnyMessage[];
}

const READ_KEYS = ['messages', 'role', 'content', 'text'];

/** Some servers match keys in any case, and would read a field that the guard did not. */
function checkSpelling(value: Record<string, unknown>, place: string): void {
  for (const key of Object.keys(value)) {
    const folded = key.normalize('NFKC').toLowerCase();
    if (folded !== key && READ_KEYS.includes(folded)) {
      throw badRequest(`In ${place}, write the key "${folded}" in lower case.`);
    }
  }
}

function checkPart(part: unknown, place: string): void {
  if (typeof part === 'string') return;
  if (!isRecord(part)) throw badRequest(`${place} must be a text or a list of content parts.`);
  checkSpelling(part, place);
  if ((part.type === 'text' || part.text != null) && typeof part.text !== 'string') {
    throw badRequest(`In ${place}, the "text" of a part must be a text.`);
  }
}

function checkMessage(message: unknown, index: number): void {
  const place = `messages[${index}]`;
  if (!isRecord(message) || typeof message.role !== 'string') {
    throw badRequest(`${place} must be an object with a "role".`);
  }
  checkSpelling(message, place);
  const { content } = message;
  if (content === undefined || content === null || typeof content === 'string') return;
  for (const part of Array.isArray(content) ? content : [null]) checkPart(part, `${place}.content`);
}

/** Hono's own limit replaces a chunked request, and with it the signal that says the client left. */
async function boundedText({ headers, body }: Request, limit: number): Promise<string> {
  const checkSize = (size: number): void => {
    if (size <= limit) return;
    const message = `The body is over the proxy's limit of ${limit} bytes (--max-body).`;
    throw new ProxyError(413, 'body_too_large', message);
  };
  checkSize(Number(headers.get('content-length')));
  const pieces: Uint8Array[] = [];
  let size = 0;
  // To cancel the body would close the connection before the client has its answer.
  for await (const piece of body?.values({ preventCancel: true }) ?? []) {
    size += piece.length;
    checkSize(size);
    pieces.push(piece);
  }
  return new TextDecoder().decode(Buffer.concat(pieces));
}

export async function jsonBody(request: Request, limit: number): Promise<Record<string, unknown>> {
  const body = parseExactly(await boundedText(request, limit));
  if (!isRecord(body)) throw badRequest('The body must be a JSON object.');
  return body;
}

/** Checks only what the guard reads. Everything else is the upstream's to accept or refuse. */
export function chatRequest(body: Record<string, unknown>): ChatRequest {
  checkSpelling(body, 'the body');
  const { messages, stream } = body;
  if (!Array.isArray(messages) || messages.length === 0) {
    throw badRequest('"messages" must be a list of at least one message.');
  }
  messages.forEach(checkMessage);
  if (stream != null && typeof stream !== 'boolean') {
    throw badRequest('"stream" must be true or false.');
  }
  return body as ChatRequest;
}

/** The check-only route takes a chat request, or one text as `input`. */
export function checkRequest(body: Record<string, unknown>): ChatRequest {
  if ((body.messages === undefined) === (body.input === undefined)) {
    throw badRequest('Send either "input", a text, or "messages".');
  }
  if (body.messages !== undefined) return chatRequest(body);
  if (typeof body.input !== 'string') throw badRequest('"input" must be a text.');
  return { messages: [{ role: 'user', content: body.input }] };
}
