export const shellWord = (word: string): string =>
  /^[\w@%+=:,./][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

const FLAG = /^--[a-z][a-z_-]*$/;
/** Other words, such as a system prompt, must come back whole or the work would not resume. */
const DATABASE = /^(--store=)?postgres(ql)?:/i;

/** One word of a command, less the password of any URL in it, even one that lacks its escapes. */
export const withoutPassword = (word: string): string =>
  word
    .replace(/(?<=[?&])(ssl)?password=[^&]*&?/gi, '')
    .replace(/(:\/\/[^:/]*):.*@/s, '$1@')
    .replace(/(?<=:\/\/.*)[?&]$/s, '');

/** An `elenchus` command for a message, with no database's password in it. */
export const commandLine = (...words: string[]): string =>
  ['elenchus', ...words]
    .map((word) =>
      FLAG.test(word) ? word : shellWord(DATABASE.test(word) ? withoutPassword(word) : word),
    )
    .join(' ');
