import type { Address } from '../address.ts';
import { BadResponse, type WireResponse } from './failures.ts';
import { parseJson } from './json.ts';
import type { Transport, WireCall } from './transport.ts';

/** One model's way to its server: an address with its headers, over a shared transport. */
export class Link {
  readonly #name: string;
  readonly #address: Address;
  readonly #transport: Transport;
  /** The address without its query, to which an API's paths are added. */
  readonly baseUrl: string;

  constructor(name: string, address: Address, transport: Transport) {
    this.#name = name;
    this.#address = address;
    this.#transport = transport;
    this.baseUrl = address.url.origin + address.url.pathname.replace(/\/+$/, '');
  }

  /** Sends to the address itself, or to another URL with the address's query. */
  send(call: Omit<WireCall, 'url' | 'headers'>, to?: string, own = {}): Promise<WireResponse> {
    const { url, headers } = this.#address;
    return this.#transport.send(this.#name, {
      ...call,
      url: to === undefined ? url : new URL(to + url.search),
      headers: { 'content-type': 'application/json', 'user-agent': 'elenchus', ...own, ...headers },
    });
  }

  /** Posts JSON to a path. `read` gives undefined for a body that is not the reply it expects. */
  async post<Result>(
    path: string,
    body: unknown,
    signal: AbortSignal | undefined,
    read: (body: unknown) => Result | undefined,
  ): Promise<Result> {
    const response = await this.send({ body: JSON.stringify(body), signal }, this.baseUrl + path);
    const result = read(parseJson(response.text));
    if (result === undefined) throw new BadResponse(response);
    return result;
  }

  /** The `fetch` that the AI SDK's providers are given. They send JSON text and a plain record. */
  readonly fetch: typeof fetch = async (url, init) => {
    const own = Object.entries(init?.headers ?? {}).filter(([, value]) => value !== '');
    const call = { body: String(init?.body), signal: init?.signal ?? undefined };
    const { text } = await this.send(call, String(url), Object.fromEntries(own));
    return new Response(text);
  };
}
