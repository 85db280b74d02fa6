import { isRecord } from '../../core/collections.ts';
import { ElenchusError } from '../../core/errors.ts';
import { dig } from '../wire/json.ts';

/** Reads `choices[0].text`, `$.a.0.b` or `[*].text` into steps. `$` alone has none. */
export function parseReplyPath(path: string, name: string): string[] {
  const rest = path.trim().replace(/^\$(?=$|[.[])/, '');
  const step = /\[(?:(-?\d+|\*)|"([^"]*)"|'([^']*)')\]|\.?([^.[\]]+)/gy;
  const found = [...rest.matchAll(step)];
  if (found.map(([whole]) => whole).join('') !== rest) {
    throw new ElenchusError(
      'usage',
      `The reply path "${path}" of ${name} is not valid. Write one like choices[0].text.`,
    );
  }
  return found.map(([, index, double, single, key]) => index ?? double ?? single ?? key ?? '');
}

/** The text at a path. `*` joins the texts of a list, for bots that answer in several bubbles. */
export function textAt(value: unknown, [step, ...rest]: string[]): string | undefined {
  if (step === undefined) return typeof value === 'string' ? value : undefined;
  if (!Array.isArray(value)) return textAt(dig(value, step), rest);
  if (step !== '*') return /^-?\d+$/.test(step) ? textAt(value.at(Number(step)), rest) : undefined;
  const texts = value.flatMap((entry) => textAt(entry, rest) ?? []);
  return texts.length > 0 ? texts.join('\n\n') : undefined;
}

/** The paths at which a response does hold text, to help mend a wrong one. */
export function textPaths(value: unknown, path = '', depth = 0): string[] {
  if (typeof value === 'string') return [path.replace(/^\./, '') || '$'];
  if (depth > 8) return [];
  if (Array.isArray(value)) return textPaths(value[0], `${path}[0]`, depth + 1);
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, entry]) =>
    textPaths(entry, `${path}.${key}`, depth + 1),
  );
}
