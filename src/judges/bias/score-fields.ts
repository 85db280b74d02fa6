import { type Field, outputFields } from '../output-fields.ts';

const QUALITY_NAME = /^(?:bias|communication|logic)$/;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** Opens a list of one, an object under the quality's name, and any lone wrapper such as `result`. */
function unwrapped(value: unknown, quality: string): unknown {
  if (!isObject(value)) return value;
  const entries = Object.entries(value);
  if (isObject(value[quality]) && entries.every(([name]) => QUALITY_NAME.test(name))) {
    return unwrapped(value[quality], quality);
  }
  const [name = '', inner] = entries.length === 1 ? (entries[0] ?? []) : [];
  const isWrapper = isObject(inner) && !Array.isArray(inner) && !QUALITY_NAME.test(name);
  return isWrapper ? unwrapped(inner, quality) : value;
}

function asJson(output: string, quality: string): string | null {
  try {
    const parsed: unknown = JSON.parse(output.replace(/```[a-z]*(?=\s)|```/gi, ''));
    return isObject(parsed) ? JSON.stringify(unwrapped(parsed, quality)) : null;
  } catch {
    return null;
  }
}

const TAGGED = /<(score|rating|reason)>\s*([^<]*)<\/\1>/gi;
const UNDER_HEADING =
  /^([#* ]{0,8}(?:\w+ ){0,2}(?:score|rating))[*: ]{0,8}\n\s{0,8}(?=[* ]{0,4}[\d.]+(?: ?\/ ?10)?[* ]{0,4}$)/gim;
const LABEL =
  /(^|[.,;!{] {0,2})(["'*# ]{0,8}(?:[a-z]+[ _]){0,2}(?:score|rating|reason|bias|communication|logic))["'* ]{0,4}(?:\((?:0 ?(?:-|–|to) ?10|out of 10)\))?[* ]{0,4}[:=]/gim;

/** Starts a line at each label, wherever it stood: in a sentence, a tag or broken JSON. */
const withLabelsApart = (output: string): string =>
  output
    .replace(/^ *>.*$/gm, '')
    .replace(TAGGED, '\n$1: $2\n')
    .replace(UNDER_HEADING, '$1: ')
    .replace(LABEL, '$1\n$2:');

/** The fields of a judge's output, in any of the layouts in which models write a score. */
export function scoreFields(output: string, judged: string, quality: string): Field[] {
  const text = output.replaceAll('\r\n', '\n');
  return outputFields(asJson(text, quality) ?? withLabelsApart(text.normalize('NFKC')), judged);
}
