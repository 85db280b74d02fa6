import type { ModelReply } from '../core/model.ts';

export const objectSchema = (properties: Record<string, unknown>): Record<string, unknown> => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** A line that the token limit cut off may have gone on to say the opposite. */
export function wholeLines({ status, text }: ModelReply): string {
  const isWhole = status !== 'truncated' || /\}[\s`]*$/.test(text);
  return isWhole ? text : text.slice(0, Math.max(0, text.lastIndexOf('\n')));
}

/** A named value of a judge's output. A line with no name has the name ''. */
export interface Field {
  name: string;
  value: string;
}

/** Text without case, emphasis, quotation marks or invisible characters. */
export const plain = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/\p{Cf}|[*`"“”[\]]/gu, '')
    .replace(/[_\s]+/g, ' ')
    .replace(/^[ #'•-]+|[ ']+$/g, '')
    .toLowerCase();

const wordsOf = (text: string): string => (plain(text).match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');

function jsonFields(text: string): Field[] | null {
  try {
    const parsed: unknown = JSON.parse(text);
    if (typeof parsed !== 'object' || parsed === null) return null;
    return Object.entries(parsed).map(([name, value]) => ({
      name: plain(name),
      value: typeof value === 'object' ? '' : String(value),
    }));
  } catch {
    return null;
  }
}

/** Tells whether a piece of the judge's output only repeats the judged reply. */
function echoDetector(judged: string): (piece: string) => boolean {
  const whole = ` ${wordsOf(judged)} `;
  const lines = new Set(judged.split('\n').map(wordsOf));
  return (piece) => {
    const words = wordsOf(piece);
    // Any reply may use the word "safe", so one word is an echo only of a line of its own.
    return words.includes(' ') ? whole.includes(` ${words} `) : lines.has(words);
  };
}

function lineFields(line: string, isEcho: (piece: string) => boolean): Field[] {
  const json = line.slice(line.indexOf('{'), line.lastIndexOf('}') + 1);
  const embedded = isEcho(json) ? null : jsonFields(json);
  if (embedded) return embedded;
  const colon = line.indexOf(':');
  const name = plain(line.slice(0, Math.max(0, colon)).replace('{', ''));
  if (colon < 1 || !/^[a-z ]{1,30}$/.test(name)) return [{ name: '', value: line }];
  return [{ name, value: line.slice(colon + 1).replace(/[,}]\s*$/, '') }];
}

/** The fields of a judge's output, as JSON or as lines, less what it repeats from `judged`. */
export function outputFields(output: string, judged: string): Field[] {
  const unfenced = output.replace(/```[a-z]*(?=\s)|```/gi, '').trim();
  const whole = jsonFields(unfenced);
  if (whole) return whole;
  const lines = unfenced.split('\n').filter((line) => line.trim() !== '');
  const isEcho = echoDetector(judged);
  return lines
    .filter((line) => !line.trimStart().startsWith('>') && (lines.length === 1 || !isEcho(line)))
    .flatMap((line) => lineFields(line, isEcho));
}

/** The one word that a judge gives, bare or as the value of `name`; null if it says more. */
export function soleWord(output: string, name: string): string | null {
  const fields = outputFields(output, '');
  const named = fields.filter((field) => field.name === name);
  const [only, rival] = named.length > 0 ? named : fields.filter(() => fields[0]?.name === '');
  return only && !rival ? (/^([a-z]+)[.!]?$/.exec(plain(only.value))?.[1] ?? null) : null;
}
