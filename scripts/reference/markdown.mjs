/** Help text as Markdown that shows it as it is. */
export const plain = (text) => text.replace(/[\\|<*]/g, '\\$&');

export const code = (text) => `\`${text.replaceAll('|', '\\|')}\``;

export const sentence = (text) =>
  plain(text)
    .replace(/\.?$/, '.')
    .replace(/^./, (first) => first.toUpperCase());

/** Padded as the formatter would, so that a generated page passes the lint. */
export function table(header, rows) {
  const widths = header.map((_, at) =>
    Math.max(3, ...[header, ...rows].map((row) => row[at].length)),
  );
  const line = (row) => `| ${row.map((cell, at) => cell.padEnd(widths[at])).join(' | ')} |`;
  return [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

export const page = (...blocks) =>
  `${['<!-- Written by scripts/reference.mjs. Edit the source, then run that. -->', ...blocks].filter(Boolean).join('\n\n')}\n`;
