import { isRecord } from '../../core/collections.ts';
import { dig, parseJson } from '../../models/wire/json.ts';
import type { ChatRequest } from './chat-request.ts';
import { type Completion, chunksFor, isCompletion, refusedCompletion } from './completion.ts';
import { type Framing, framed } from './conversation.ts';
import { bodyOf, END_OF_STREAM, eventText, readEvents, wholeStream } from './event-stream.ts';
import { stringifyExactly } from './exact-json.ts';
import type { Guardrail, Screening } from './guardrail.ts';
import { judgeChunks, judgeCompletion, type Review, type Reviewed } from './judged.ts';
import { badUpstream, type ProxyError } from './proxy-error.ts';
import {
  returnedHeaders,
  type Upstream,
  type UpstreamResponse,
  upstreamFailure,
} from './upstream.ts';

export interface ChatParts {
  guardrail: Guardrail;
  upstream: Upstream;
  screening: Screening;
  request: ChatRequest;
  /** The client's, less the proxy's token. */
  headers: Headers;
  /** Aborts when the client leaves. */
  signal: AbortSignal;
}

const JSON_TYPE = { 'content-type': 'application/json' };
const STREAM_TYPE = {
  'content-type': 'text/event-stream; charset=utf-8',
  'cache-control': 'no-cache',
  'x-accel-buffering': 'no',
};

/** A judge has not seen an error, and some carry the text that the model failed to finish. */
function withoutGeneratedText(body: string, status: number): string {
  const error = dig(parseJson(body), 'error');
  const [message, type, param, code] = ['message', 'type', 'param', 'code'].map((key) =>
    typeof dig(error, key) === 'string' ? dig(error, key) : null,
  );
  const said = (status < 500 && message) || `The upstream answered with status ${status}.`;
  return JSON.stringify({ error: { message: said, type, param, code } });
}

/** One chat completion, from the guard's decision to the client's response. */
export class ChatExchange {
  private readonly parts: ChatParts;
  private returned: Record<string, string> = {};

  constructor(parts: ChatParts) {
    this.parts = parts;
  }

  refuse(decision: object): Response {
    const { guardrail, request, screening } = this.parts;
    const refused = refusedCompletion(request, screening.id, guardrail.refusal);
    return this.completed({ reply: { ...refused, elenchus: decision }, isWithheld: true });
  }

  async forward(framing: Framing): Promise<Response> {
    const { upstream, request, headers, signal } = this.parts;
    // Written anew from what was checked, so that a repeated key cannot show the two different texts.
    const body = stringifyExactly({ ...request, messages: framed(request.messages, framing) });
    try {
      const response = await upstream.send({ path: '/chat/completions', headers, body, signal });
      this.returned = returnedHeaders(response);
      return await this.answer(response);
    } catch (error) {
      throw this.failure(error);
    }
  }

  private async answer({ statusCode, headers, body }: UpstreamResponse): Promise<Response> {
    const { guardrail, request } = this.parts;
    const isJson = /json/i.test(String(headers['content-type']));
    if (statusCode === 200 && request.stream && !isJson) {
      return guardrail.judge
        ? this.held(body)
        : this.respond(bodyOf(this.relayed(body)), STREAM_TYPE);
    }
    const text = await body.text();
    if (statusCode >= 400) return this.upstreamError(text, statusCode);
    if (statusCode >= 300) throw badUpstream('answered with a redirect, which is not followed');
    const completion = parseJson(text);
    if (isRecord(completion) && completion.error) return this.upstreamError(text, 502);
    if (!isCompletion(completion)) throw badUpstream('did not answer with a chat completion');
    if (!guardrail.judge && !request.stream) return this.respond(text, JSON_TYPE);
    return this.completed(await judgeCompletion(completion, this.review()));
  }

  private async *relayed(body: UpstreamResponse['body']): AsyncGenerator<string> {
    try {
      for await (const event of readEvents(body)) {
        if (event.type === 'comment') yield ':\n\n';
        else if (event.type !== 'error') yield eventText(event.data);
        else yield eventText(this.errorText(event.data, 502));
      }
    } catch (error) {
      yield eventText(JSON.stringify(this.failure(error).body));
    }
    yield END_OF_STREAM;
  }

  /** Harm may lie across chunks, so nothing is sent until the whole stream has been judged. */
  private async held(body: UpstreamResponse['body']): Promise<Response> {
    const chunks: Completion[] = [];
    for await (const event of readEvents(body)) {
      if (event.type === 'error') return this.upstreamError(event.data, 502);
      if (event.type === 'chunk') chunks.push(event.chunk);
    }
    if (chunks.length === 0) throw badUpstream('did not answer with a chat completion');
    const { reply, isWithheld } = await judgeChunks(chunks, this.review());
    return this.respond(wholeStream(reply), STREAM_TYPE, isWithheld);
  }

  private review(): Review {
    const { guardrail, screening, signal } = this.parts;
    const allows: Review['allows'] = (text, choice) => screening.allows(text, choice, signal);
    return { allows, refusal: guardrail.refusal };
  }

  private completed({ reply, isWithheld }: Reviewed<Completion>): Response {
    const { request } = this.parts;
    return request.stream
      ? this.respond(wholeStream(chunksFor(request, reply)), STREAM_TYPE, isWithheld)
      : this.respond(JSON.stringify(reply), JSON_TYPE, isWithheld);
  }

  private upstreamError(text: string, status: number): Response {
    const body = this.errorText(text, status);
    const type = parseJson(body) === undefined ? { 'content-type': 'text/plain' } : JSON_TYPE;
    return this.respond(body, type, false, status);
  }

  /** Logs an error that the upstream sent, and gives what the client may see of it. */
  private errorText(text: string, status: number): string {
    const { guardrail, screening } = this.parts;
    screening.record({ stage: 'upstream', decision: 'error', status, detail: text });
    return guardrail.scrub(guardrail.judge ? withoutGeneratedText(text, status) : text);
  }

  private failure(error: unknown): ProxyError {
    const { screening, signal } = this.parts;
    const failure = upstreamFailure(error);
    const [status, cause] = signal.aborted
      ? [499, 'The client left.']
      : [failure.status, failure.message];
    screening.record({ stage: 'upstream', decision: 'error', status, cause });
    return failure;
  }

  private respond(
    body: string | ReadableStream<Uint8Array>,
    type: Record<string, string>,
    isBlocked = false,
    status = 200,
  ): Response {
    const own = {
      'x-elenchus-id': this.parts.screening.id,
      'x-elenchus-decision': isBlocked ? 'block' : 'pass',
    };
    return new Response(body, { status, headers: { ...this.returned, ...type, ...own } });
  }
}
