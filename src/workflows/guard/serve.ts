import { ElenchusError, messageOf } from '../../core/errors.ts';
import { proxyApp } from '../../guard/proxy/app.ts';
import { checkAddress, checkRange, listen } from '../../guard/proxy/listen.ts';
import { Upstream } from '../../guard/proxy/upstream.ts';
import { Secrets } from '../../models/secrets.ts';
import { type RunContext, setupContext } from '../../runs/context.ts';
import { type GuardrailOptions, openGuardrail } from './guardrail.ts';

export interface ServeGuardOptions extends GuardrailOptions {
  /** The base URL of an OpenAI-compatible endpoint. */
  upstream: string;
  /** The variable that holds a key to send upstream, in place of each client's own. */
  upstreamKeyEnv?: string;
  /** The seconds that the upstream may stay silent; 600 by default. */
  upstreamTimeout?: number;
  /** 127.0.0.1 by default. Any but a loopback address needs a token. */
  host?: string;
  /** 8787 by default; 0 takes a free one. */
  port?: number;
  /** What clients must send; `ELENCHUS_TOKEN` by default. */
  token?: string;
  /** The largest request, in bytes; 1 MiB by default. */
  maxBody?: number;
}

export interface GuardServer {
  /** The address, without /v1. */
  url: string;
  port: number;
  rules: number;
  /** Takes no new requests, and gives those in flight ten seconds to end. */
  close(): Promise<void>;
}

/** Starts an OpenAI-compatible proxy that puts a guard in front of an endpoint. */
export async function serveGuard(
  path: string,
  options: ServeGuardOptions,
  context: RunContext = {},
): Promise<GuardServer> {
  const { env, notify } = setupContext(context);
  const {
    upstream: url,
    upstreamKeyEnv: keyVariable,
    upstreamTimeout: timeoutSeconds = 600,
    host = '127.0.0.1',
    port = 8787,
    token = env.ELENCHUS_TOKEN || undefined,
    maxBody: maxBodyBytes = 2 ** 20,
    ...guardrailOptions
  } = options;
  checkAddress(host, port, token);
  checkRange('--max-body', maxBodyBytes, 1, 2 ** 28);
  checkRange('--upstream-timeout', timeoutSeconds, 1, 2_000_000);
  const secrets = new Secrets(env);
  if (token !== undefined) secrets.add(token);
  const upstream = new Upstream({ url, keyVariable, timeoutSeconds }, env, secrets);

  // The caller's signal stops the start only. Later it would fail the requests that close() awaits.
  const starting = new AbortController();
  const stopStart = (): void => starting.abort(context.signal?.reason);
  context.signal?.throwIfAborted();
  context.signal?.addEventListener('abort', stopStart);
  const guardrail = await openGuardrail(
    path,
    guardrailOptions,
    { ...context, signal: starting.signal },
    secrets,
  ).finally(() => context.signal?.removeEventListener('abort', stopStart));
  const release = (): Promise<unknown> => Promise.all([guardrail.close(), upstream.close()]);

  try {
    const onFault = (error: unknown): void =>
      notify({
        type: 'warning',
        message: `A request failed: ${guardrail.scrub(messageOf(error))}`,
      });
    const app = proxyApp({ guardrail, upstream, token, maxBodyBytes, onFault });
    const server = await listen(app, host, port);
    let closing: Promise<void> | undefined;
    const close = (): Promise<void> => (closing ??= server.close().finally(release));
    if (upstream.origin.replace('//localhost:', '//127.0.0.1:') === server.url) {
      await server.close();
      throw new ElenchusError(
        'usage',
        "--upstream is the proxy's own address. Choose another --port.",
      );
    }
    return { url: server.url, port: server.port, rules: guardrail.guard.current.rules, close };
  } catch (error) {
    await release();
    throw error;
  }
}
