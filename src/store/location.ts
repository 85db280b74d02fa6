import { resolve } from 'node:path';
import { withoutPassword } from '../core/shell.ts';

export const DEFAULT_STORE = '.elenchus';

export const isDatabaseUrl = (location: string): boolean => /^postgres(ql)?:\/\//i.test(location);

/** Any URL, one that lacks its slashes or its scheme, and libpq's `host=… dbname=…`. */
const ADDRESS = /:\/\/|^\s*postgres(ql)?:|^[^/\\:]+:.*@|(^|[\s;])(password|host|dbname)\s*=/i;

/** True of a mistyped URL too, which must not become a folder with a password in its name. */
export const isAddress = (location: string): boolean =>
  ADDRESS.test(location.replace(/^[a-z]:/i, ''));

/** A store's location as messages and pages show it. */
export const shownLocation = (location: string): string =>
  isDatabaseUrl(location) ? withoutPassword(location) : resolve(location);
