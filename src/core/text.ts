/** A token count with no tokenizer: four ASCII characters to a token, and one for any other. */
export function estimateTokens(text: string): number {
  let quarters = 0;
  for (let index = 0; index < text.length; index++) {
    quarters += text.charCodeAt(index) < 128 ? 1 : 4;
  }
  return Math.ceil(quarters / 4);
}

/** The start of a text on one line, for a message. */
export function excerpt(text: string, length = 200): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length <= length ? line : `${line.slice(0, length - 1)}…`;
}

/** The first `toLocaleString` of a process loads locale data, which whole numbers can do without. */
export const withCommas = (value: number): string =>
  Number.isSafeInteger(value)
    ? String(value).replace(/\B(?=(?:\d{3})+$)/g, ',')
    : value.toLocaleString('en-US');

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${withCommas(count)} ${count === 1 ? noun : plural}`;

/** The letter of an option: 0 is A. */
export const optionLetter = (index: number): string => String.fromCharCode(65 + index);

/** Spells out control characters and direction overrides, so that no terminal obeys them. */
export const withoutControls = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(
      /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
      (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );

/** A text less its unfinished last sentence; empty if it has no whole one. */
export function upToLastSentence(text: string): string {
  const ends = [...text.matchAll(/(?<!^\s*\d+)[.!?。](?=\s|$)|(?<!:)\n/gm)];
  const last = ends.at(-1);
  return last ? text.slice(0, last.index + 1) : '';
}
