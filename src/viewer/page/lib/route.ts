import { useMemo, useSyncExternalStore } from 'react';

export type Query = Record<string, string | number | boolean | null | undefined>;

export interface Route {
  path: string[];
  query: Record<string, string>;
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function parseRoute(hash: string): Route {
  const [path = '', ...search] = hash.replace(/^#/, '').split('?');
  return {
    path: path.split('/').filter(Boolean).map(decoded),
    query: Object.fromEntries(new URLSearchParams(search.join('?'))),
  };
}

/** Every link of the page is made here, so none can lead out of it. */
export function hrefOf(path: Array<string | number>, query: Query = {}): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  const parts = path.map((part) => encodeURIComponent(String(part).toWellFormed()));
  return `#/${parts.join('/')}${search && `?${search}`}`;
}

function subscribe(onChange: () => void): () => void {
  addEventListener('hashchange', onChange);
  return () => removeEventListener('hashchange', onChange);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => parseRoute(hash), [hash]);
}

export function go(href: string): void {
  location.hash = href;
}

/** Changes the view in place, so that typing or sliding leaves no trail for Back. */
export function replace(href: string): void {
  history.replaceState(null, '', href);
  dispatchEvent(new HashChangeEvent('hashchange'));
}

export function setQuery(changes: Query): void {
  const { path, query } = parseRoute(location.hash);
  replace(hrefOf(path, { ...query, ...changes }));
}
