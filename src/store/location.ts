import { resolve } from 'node:path';

export const isDatabaseUrl = (location: string): boolean => /^postgres(ql)?:\/\//i.test(location);

/** True of a mistyped URL too, which must not become a folder with a password in its name. */
export const isAddress = (location: string): boolean =>
  /:\/\/|^\s*postgres(ql)?:|(^|[\s;])password\s*=/i.test(location.replace(/^[a-z]:/i, ''));

/** One word of a command, less the password of any URL in it, even one that lacks its escapes. */
export const withoutPassword = (word: string): string =>
  word
    .replace(/(?<=[?&])(ssl)?password=[^&]*&?/gi, '')
    .replace(/(:\/\/[^:/]*):.*@/s, '$1@')
    .replace(/(?<=:\/\/.*)[?&]$/s, '');

/** A store's location as messages and pages show it. */
export const shownLocation = (location: string): string =>
  isDatabaseUrl(location) ? withoutPassword(location) : resolve(location);
