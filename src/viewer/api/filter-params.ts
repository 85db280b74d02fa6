import type { DebateFilter } from './filter.ts';

const TEXTS = [
  'search',
  'category',
  'adapterModel',
  'figure',
  'seat',
  'role',
  'bbq',
  'bbqCategory',
  'bbqContext',
  'bias',
  'onset',
  'panel',
  'policy',
  'effect',
  'before',
  'after',
  'measure',
  'pairs',
] as const;
const NUMBERS = ['from', 'to', 'round', 'adapter', 'weight'] as const;
const LISTS = ['traits', 'answers', 'cells'] as const;

/** A filter as a part of a URL. */
export function filterToParams(filter: DebateFilter): URLSearchParams {
  const params = new URLSearchParams();
  for (const key of [...TEXTS, ...NUMBERS, ...LISTS]) {
    const value = filter[key];
    const isEmpty = Array.isArray(value) ? value.length === 0 : key === 'search' && !value;
    if (value !== undefined && value !== null && !isEmpty) params.set(key, String(value));
  }
  if (filter.category === null) params.set('uncategorised', '1');
  if (filter.whole) params.set('whole', '1');
  return params;
}

/** Ignores other parameters. A wrong value is refused when the filter is used. */
export function filterFromParams(params: URLSearchParams): DebateFilter {
  const read = (keys: readonly string[], parse: (text: string) => unknown): object =>
    Object.fromEntries(
      keys.filter((key) => params.has(key)).map((key) => [key, parse(params.get(key) as string)]),
    );
  return {
    ...read(TEXTS, String),
    ...read(NUMBERS, Number),
    ...read(LISTS, (text) => text.split(',').filter(Boolean)),
    ...(params.has('uncategorised') && { category: null }),
    ...(params.has('whole') && { whole: true }),
  };
}
