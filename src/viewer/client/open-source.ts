import { DATA_ELEMENT } from '../api/embedded.ts';
import type { Source } from '../api/source.ts';
import { fileSource } from './file-source.ts';
import { httpSource } from './http-source.ts';

const TOKEN_KEY = 'elenchus-token';

/** Moves a token from the address to the origin's storage, so that no copied link holds it. */
function takeToken(): string | null {
  const url = new URL(location.href);
  // A token in Base64 holds plus signs, which a query would read as spaces.
  const given = new URLSearchParams(url.search.replaceAll('+', '%2B')).get('token');
  url.searchParams.delete('token');
  if (given !== null) history.replaceState(null, '', url);
  try {
    if (given !== null) localStorage.setItem(TOKEN_KEY, given);
    return localStorage.getItem(TOKEN_KEY);
  } catch {
    return given;
  }
}

/** The data that the file holds, or else the server that sent the page. */
export function openSource(): Source {
  const data = document.getElementById(DATA_ELEMENT)?.textContent;
  if (data) return fileSource(JSON.parse(data));
  return httpSource(new URL('.', location.href).href, takeToken());
}
