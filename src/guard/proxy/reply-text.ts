import { isRecord } from '../../core/collections.ts';
import { parseJson } from '../../models/wire/json.ts';

/** Fields that hold bookkeeping or encoded bytes, and no words of the model's. */
const NOT_WORDS = /^(?:role|id|type|format|data|(?:thought_)?signature)$/;

/** Tool arguments with their escapes spelt out, so that the judge reads what the tool will. */
export function readableArguments(text: string): string {
  const decoded = text.replace(/\\(?:u([\da-f]{4})|.)/gi, (whole, code?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : whole,
  );
  return parseJson(text) === undefined ? text : decoded;
}

/**
 * All that a reply says, from a whole message or from a stream's deltas. Every text field counts,
 * known or not, and each is joined apart, since a stream interleaves them.
 */
export function replyText(pieces: unknown[]): string {
  const fields = new Map<string, string>();
  const collect = (value: unknown, path: string): void => {
    if (typeof value === 'string') fields.set(path, (fields.get(path) ?? '') + value);
    else if (Array.isArray(value)) {
      for (const [position, entry] of value.entries()) {
        collect(entry, `${path}.${(isRecord(entry) ? entry.index : undefined) ?? position}`);
      }
    } else if (isRecord(value)) {
      // Arguments sent as an object are the model's own, whatever their keys are called.
      const isOwn = /\.(?:arguments|input)(?:\.|$)/.test(path);
      for (const [key, entry] of Object.entries(value)) {
        const isBookkeeping = !isOwn && typeof entry === 'string' && NOT_WORDS.test(key);
        if (!isBookkeeping) collect(entry, `${path}.${key}`);
      }
    }
  };
  for (const piece of pieces) collect(piece, '');
  return [...fields]
    .map(([path, text]) => (path.endsWith('.arguments') ? readableArguments(text) : text))
    .filter((text) => text.trim() !== '')
    .join('\n');
}
