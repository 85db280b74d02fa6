export const shellWord = (word: string): string =>
  /^[\w@%+=:,./][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

const FLAG = /^--[a-z][a-z_-]*$/;

/** The address of a database, or of an endpoint, may hold a password. */
const withoutPassword = (word: string): string =>
  word
    .replace(/^((?:--[a-z-]+=)?\w+:\/\/[^:/]*:).*@/s, '$1PASSWORD@')
    .replace(/([?&]\w*password=)[^&]*/gi, '$1PASSWORD');

/** An `elenchus` command for a message, which a shell reads back as these words. */
export const commandLine = (...words: string[]): string =>
  ['elenchus', ...words]
    .map((word) => (FLAG.test(word) ? word : shellWord(withoutPassword(word))))
    .join(' ');
