/** What `\boxed{…}` becomes, so that a box outlives the rest of the markup. */
export const BOX_OPEN = '⟦';
const BOX_CLOSE = '⟧';

const BRACE = /\\([a-zA-Z]{1,12}) ?\{|[{}]/g;
const BOX_COMMAND = /^(?:boxed|fbox)$/;
const STYLE_COMMAND = /^(?:text[a-z]*|math[a-z]*|mbox|bm|boldsymbol|emph|underline)$/;
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff]/g;
const FULL_WIDTH = /[\uff01-\uff5e]/g;
const PRODUCT_STAR = /(?<=[\d)] ?)\*(?= ?[\d(])/g;
const LATEX_SPACE = /\\(?:[ ;:]|quad\b)/g;
const MARKUP = /\\[()[\],!]|\\(?:left|right)\b|\\?\$|[*`]|<\/?(?:b|i|u|p|em|strong)>/g;
const EMPHASIS_UNDERSCORE = /(?<![\p{L}\p{N}}])_|_(?![\p{L}\p{N}{])/gu;
const CONTROL_TOKEN = /<\|[a-z_]{1,20}\|>|<\/s>/g;

function withoutLatexWrappers(text: string): string {
  const closers: string[] = [];
  return text.replace(BRACE, (brace, command: string = '') => {
    if (brace === '}') return closers.pop() ?? brace;
    const [opener, closer] = BOX_COMMAND.test(command)
      ? [BOX_OPEN, BOX_CLOSE]
      : STYLE_COMMAND.test(command)
        ? ['', '']
        : [brace, '}'];
    closers.push(closer);
    return opener;
  });
}

/**
 * Text without Markdown or LaTeX decoration. Each run of blanks becomes one space or one newline,
 * which lets every later pattern do without unbounded whitespace.
 */
export function plainText(text: string): string {
  return withoutLatexWrappers(text.replace(INVISIBLE, '').replaceAll('{,}', ','))
    .replace(FULL_WIDTH, (char) => String.fromCharCode(char.charCodeAt(0) - 0xfee0))
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replaceAll('−', '-')
    .replaceAll('\\%', '%')
    .replace(CONTROL_TOKEN, '\n')
    .replace(PRODUCT_STAR, '×')
    .replace(LATEX_SPACE, ' ')
    .replace(MARKUP, '')
    .replace(EMPHASIS_UNDERSCORE, '')
    .replace(/\s+/g, (blanks) => (blanks.includes('\n') ? '\n' : ' '))
    .trimStart();
}
