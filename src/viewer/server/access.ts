import { hasToken, isLoopbackHost } from '../../guard/proxy/access.ts';
import { SourceError } from '../api/source.ts';

/** A page that has rebound its own name to this machine gives itself away by its Host. */
export function requireOwnHost(headers: Headers, token: string | undefined): void {
  if (token !== undefined || isLoopbackHost(headers)) return;
  throw new SourceError(
    'forbidden',
    'Without --token, the viewer answers only to a loopback name.',
  );
}

/** Any site may link to the page, which holds no data. Only the page itself may call the API. */
export function requireOwnPage(headers: Headers, token: string | undefined): void {
  const [site, origin] = [headers.get('sec-fetch-site'), headers.get('origin')];
  const isOwnSite = site === null || site === 'same-origin' || site === 'none';
  const isOwnOrigin = origin === null || origin === `http://${headers.get('host')}`;
  // Behind a proxy that adds TLS the origin differs, and the browser's own word has to do.
  const isProxied = token !== undefined && site === 'same-origin';
  if (!isOwnSite || !(isOwnOrigin || isProxied)) {
    throw new SourceError('forbidden', 'The viewer answers to no other site.');
  }
  if (token !== undefined && !hasToken(headers, token)) {
    throw new SourceError('token', 'This viewer needs its token. Add ?token=TOKEN to its address.');
  }
}
