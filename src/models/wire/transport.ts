import { setImmediate as endOfTurn } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { ElenchusError } from '../../core/errors.ts';
import { ModelError } from '../../core/model.ts';
import type { SetupContext } from '../../core/notices.ts';
import { errorIn } from './complaint.ts';
import { exchange } from './exchange.ts';
import { BadResponse, SuspectSetupError, type WireResponse } from './failures.ts';
import { parseJson } from './json.ts';
import { causeOf, neverConnected } from './thrown.ts';

export interface WireCall {
  url: URL;
  method?: 'POST' | 'PUT' | 'PATCH';
  headers: Record<string, string>;
  body: string;
  signal?: AbortSignal | undefined;
}

/** Far above any reply, and low enough that an endless one cannot use up the memory. */
const LARGEST_RESPONSE_BYTES = 64 * 2 ** 20;

const isLoopback = ({ hostname }: URL): boolean =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname);

/** The proxy variables that apply to a URL. They come from the given environment alone. */
export function proxiesFor(
  url: URL,
  env: SetupContext['env'],
): { httpProxy: string; httpsProxy: string; noProxy: string } | undefined {
  const read = (name: string): string => (env[name] || env[name.toUpperCase()] || '').trim();
  const proxy = (name: string): string => {
    const value = read(name) || read('all_proxy');
    const address = value === '' || value.includes('://') ? value : `http://${value}`;
    if (address === '' || URL.canParse(address)) return address;
    throw new ElenchusError('usage', `${name.toUpperCase()} or ALL_PROXY is not a valid URL.`);
  };
  if (isLoopback(url)) return undefined;
  const chosen = (url.protocol === 'https:' && proxy('https_proxy')) || proxy('http_proxy');
  return chosen ? { httpProxy: chosen, httpsProxy: chosen, noProxy: read('no_proxy') } : undefined;
}

/** Kept-alive connections to one origin. */
export class Transport {
  readonly #dispatcher: Dispatcher;
  #hasAnswered = false;

  static async to(url: URL, env: SetupContext['env']): Promise<Transport> {
    // Zero turns off the 300 s limits of Node's client, so only the configured timeout applies.
    const options = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: LARGEST_RESPONSE_BYTES };
    const proxies = proxiesFor(url, env);
    if (!proxies) {
      // The whole package takes three times as long to load.
      const { default: Agent } = await import('undici/lib/dispatcher/agent.js');
      return new Transport(new Agent(options));
    }
    const { EnvHttpProxyAgent } = await import('undici');
    // Proxies often refuse to tunnel plain HTTP, so it is forwarded, as curl does.
    return new Transport(new EnvHttpProxyAgent({ ...options, ...proxies, proxyTunnel: false }));
  }

  constructor(dispatcher: Dispatcher) {
    this.#dispatcher = dispatcher;
  }

  /** Gives a successful response, and throws any other, a 200 that holds an error too. */
  async send(name: string, call: WireCall): Promise<WireResponse> {
    const response = await this.#exchange(name, call);
    // Its connection is free only then. The next call would otherwise open another.
    await endOfTurn();
    const { status, text } = response;
    const holdsError = text.includes('"error"') && errorIn(parseJson(text)) !== undefined;
    if (status >= 300 || holdsError) throw new BadResponse(response);
    return response;
  }

  async #exchange(name: string, call: WireCall): Promise<WireResponse> {
    const { url, method = 'POST', headers, body, signal } = call;
    try {
      const request = {
        origin: url.origin,
        path: url.pathname + url.search,
        method,
        headers,
        body,
      };
      return await exchange(this.#dispatcher, request, signal, () => {
        this.#hasAnswered = true;
      });
    } catch (error) {
      if (!neverConnected(error)) {
        throw new ModelError('transient', `${name} lost its connection: ${causeOf(error)}`);
      }
      const message = `${name} cannot be reached at ${url.origin}: ${causeOf(error)}`;
      throw this.#hasAnswered
        ? new ModelError('transient', message)
        : new SuspectSetupError(message);
    }
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }
}
