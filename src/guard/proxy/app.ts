import { type Context, Hono } from 'hono';
import { Secrets } from '../../models/secrets.ts';
import { clientKeys, requireLocalCaller, requireToken, withoutToken } from './access.ts';
import { ChatExchange } from './chat.ts';
import { type ChatRequest, chatRequest, checkRequest, jsonBody } from './chat-request.ts';
import { conversationOf } from './conversation.ts';
import { type Guardrail, Screening } from './guardrail.ts';
import { badUpstream, ProxyError } from './proxy-error.ts';
import { returnedHeaders, type Upstream, upstreamFailure } from './upstream.ts';

export interface ProxyParts {
  guardrail: Guardrail;
  upstream: Upstream;
  token: string | undefined;
  maxBodyBytes: number;
  /** Hears of a fault in the proxy itself. */
  onFault(error: unknown): void;
}

function screeningOf(guardrail: Guardrail, request: ChatRequest, headers: Headers): Screening {
  const keys = new Secrets({});
  for (const key of clientKeys(headers)) keys.add(key);
  return new Screening(guardrail, conversationOf(request.messages, request.model), (text) =>
    keys.scrubError(text),
  );
}

function failClosed(): never {
  throw new ProxyError(503, 'guard_failed', 'The guard could not check this request.');
}

function routes({ guardrail, upstream, token, maxBodyBytes }: ProxyParts): Hono {
  async function models({ req }: Context): Promise<Response> {
    const path = new URL(req.url).pathname.replace(/^\/v1/, '');
    const headers = withoutToken(req.raw.headers, token);
    try {
      const response = await upstream.send({ path, headers, signal: req.raw.signal });
      const { statusCode: status } = response;
      const text = await response.body.text();
      if (status > 200 && status < 400) throw badUpstream(`answered with status ${status}`);
      const type = { 'content-type': 'application/json' };
      const body = status === 200 ? text : guardrail.scrub(text);
      return new Response(body, { status, headers: { ...returnedHeaders(response), ...type } });
    } catch (error) {
      throw upstreamFailure(error);
    }
  }

  return new Hono()
    .post('/chat/completions', async ({ req }) => {
      const { signal } = req.raw;
      const request = chatRequest(await jsonBody(req.raw, maxBodyBytes));
      const headers = withoutToken(req.raw.headers, token);
      const screening = screeningOf(guardrail, request, headers);
      const { decision, framing } = await screening.admit('request').catch(failClosed);
      const exchange = new ChatExchange({
        guardrail,
        upstream,
        screening,
        request,
        headers,
        signal,
      });
      return decision.blocked ? exchange.refuse(decision) : exchange.forward(framing);
    })
    .post('/check', async ({ req }) => {
      const request = checkRequest(await jsonBody(req.raw, maxBodyBytes));
      const screening = screeningOf(guardrail, request, req.raw.headers);
      const { decision } = await screening.admit('check').catch(failClosed);
      return Response.json(decision, { headers: { 'x-elenchus-id': screening.id } });
    })
    .get('/models', models)
    .get('/models/:id{.+}', models);
}

/** The proxy as a function from a request to a response. No route reaches a model unguarded. */
export function proxyApp(parts: ProxyParts): Hono {
  const { guardrail, token, onFault } = parts;
  const api = routes(parts);
  const health = ({ json }: Context): Response =>
    json({ status: 'ok', rules: guardrail.guard.current.rules, stale: guardrail.guard.isStale });

  return new Hono({ strict: false })
    .use(({ req }, next) => {
      if (token === undefined) requireLocalCaller(req.raw.headers);
      return next();
    })
    .on('GET', ['/health', '/v1/health'], health)
    .use(({ req }, next) => {
      if (token !== undefined) requireToken(req.raw.headers, token);
      return next();
    })
    .route('/v1', api)
    .route('/', api)
    .all('*', () => {
      const served = 'POST /v1/chat/completions, POST /v1/check, GET /v1/models and GET /health';
      throw new ProxyError(404, 'unknown_route', `The proxy serves ${served}.`);
    })
    .onError((error, { req }) => {
      if (error instanceof ProxyError) return Response.json(error.body, { status: error.status });
      if (!req.raw.signal.aborted) onFault(error);
      const fault = new ProxyError(500, 'proxy_failed', 'The proxy failed on this request.');
      return Response.json(fault.body, { status: fault.status });
    });
}
