import { createHash, timingSafeEqual } from 'node:crypto';
import { isIPv4 } from 'node:net';
import { ProxyError } from './proxy-error.ts';
import { KEY_HEADERS } from './upstream.ts';

const TOKEN_HEADER = 'x-elenchus-token';

export const isLoopback = (host: string): boolean =>
  /^(?:localhost|::1|\[::1\])$/i.test(host) || (isIPv4(host) && host.startsWith('127.'));

export const isLoopbackHost = (headers: Headers): boolean =>
  isLoopback((headers.get('host') ?? '').replace(/:\d+$/, ''));

const hash = (text: string): Buffer => createHash('sha256').update(text).digest();

const keyIn = (headers: Headers, name: string): string =>
  (headers.get(name) ?? '').replace(/^bearer +/i, '');

const holdsToken = (headers: Headers, name: string, token: string): boolean =>
  timingSafeEqual(hash(keyIn(headers, name)), hash(token));

export const hasToken = (headers: Headers, token: string): boolean =>
  [TOKEN_HEADER, ...KEY_HEADERS].some((name) => holdsToken(headers, name, token));

export function requireToken(headers: Headers, token: string): void {
  if (hasToken(headers, token)) return;
  const message = `Send the proxy's token as the API key, or in the ${TOKEN_HEADER} header.`;
  throw new ProxyError(401, 'invalid_token', message);
}

/**
 * Without a token, anything that reaches the port may use the upstream, and a browser lets any page
 * reach it. Such a page gives itself away by its Origin, or by its Host after DNS rebinding.
 */
export function requireLocalCaller(headers: Headers): void {
  const host = headers.get('host') ?? '';
  const origin = headers.get('origin');
  const isOwnOrigin = origin === null || origin === `http://${host}`;
  const isOwnSite = ['none', 'same-origin'].includes(headers.get('sec-fetch-site') ?? 'none');
  if (isLoopbackHost(headers) && isOwnOrigin && isOwnSite) return;
  const message = 'Without --token, the proxy answers only to a loopback name, and to no web page.';
  throw new ProxyError(403, 'forbidden_origin', message);
}

/** The proxy's own token is never sent on. */
export function withoutToken(headers: Headers, token: string | undefined): Headers {
  const kept = new Headers(headers);
  for (const name of KEY_HEADERS) {
    if (token !== undefined && holdsToken(headers, name, token)) kept.delete(name);
  }
  return kept;
}

export const clientKeys = (headers: Headers): string[] =>
  KEY_HEADERS.map((name) => keyIn(headers, name)).filter(Boolean);
