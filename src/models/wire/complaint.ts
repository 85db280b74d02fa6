import { isRecord } from '../../core/collections.ts';
import { dig, parseJson } from './json.ts';

/** What a response says went wrong, without the parts that echo the request. */
export interface Complaint {
  words: string;
  /** The status in the body, which is all that a 200 with an error has. */
  status?: number;
  isJson: boolean;
  /** Text that the model wrote before the error. */
  partialText?: string;
}

export const isHtml = (text: string): boolean => /^\s*<(!doctype|html|head|body)\b/i.test(text);

/** The error in a parsed body, in the places where providers put one. */
export function errorIn(body: unknown): unknown {
  if (dig(body, 'object') === 'error') return body;
  const error = dig(body, 'error') || dig(body, 'choices', 0, 'error');
  const isEmpty = typeof error === 'object' && Object.keys(error ?? {}).length === 0;
  if (!error || isEmpty) return undefined;
  return error === true ? { message: dig(body, 'message') } : error;
}

function wordsOf(error: unknown): string[] {
  if (typeof error === 'string') return [error];
  if (Array.isArray(error)) return error.flatMap((entry) => wordsOf(errorIn(entry) ?? entry));
  if (!isRecord(error)) return [];
  // OpenRouter wraps the upstream provider's own error.
  const upstream = dig(error, 'metadata', 'raw');
  return [
    ...[error.message, error.msg, error.detail, error.errors].flatMap(wordsOf),
    ...(typeof upstream === 'string' ? [readComplaint(upstream).words] : []),
    ...[error.code, error.type, error.status, error.param, error.loc]
      .flat()
      .filter((label) => typeof label === 'string' && label !== '')
      .map((label) => `[${label}]`),
  ];
}

export function readComplaint(text: string): Complaint {
  const body = parseJson(text);
  if (body === undefined) {
    const words = isHtml(text)
      ? `an HTML page: ${text.slice(0, 20_000).replace(/<(script|style)\b[\s\S]*?<\/\1>|<[^<>]*>/gi, ' ')}`
      : text;
    return { words, isJson: false };
  }
  const error = errorIn(body);
  const status = Number(dig(error, 'code'));
  const partialText = dig(body, 'choices', 0, 'message', 'content');
  const words = wordsOf(error ?? body);
  if (typeof error === 'string') words.push(...wordsOf(dig(body, 'message')));
  return {
    words: words.join(' ') || text,
    status: status >= 400 && status < 600 ? status : undefined,
    isJson: words.length > 0,
    partialText: typeof partialText === 'string' ? partialText : undefined,
  };
}
