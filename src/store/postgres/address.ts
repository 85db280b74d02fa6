import { ElenchusError } from '../../core/errors.ts';
import { shownLocation } from '../location.ts';

export interface Address {
  url: string;
  /** The URL with no password. */
  shown: string;
  /** The store's tables have a schema to themselves. */
  schema: string;
}

const DEFAULT_SCHEMA = 'elenchus';

/** Its errors never quote the URL, since in a broken one any part may be the password. */
export function addressOf(url: string): Address {
  const [, afterHost = ''] = /^\w+:\/\/[^/?#]*(.*)$/s.exec(url) ?? [];
  // A URL that reaches a socket by `?host=` has a user and no host.
  const withHost = url.replace('@/', '@host/');
  if (/[@#]/.test(afterHost) || !URL.canParse(withHost)) {
    throw new ElenchusError(
      'usage',
      "The store's URL cannot be read. Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with " +
        'any of @ / ? # % in the password as %40 %2F %3F %23 %25, or put the password in PGPASSWORD.',
    );
  }
  const schema = new URL(withHost).searchParams.get('schema') ?? DEFAULT_SCHEMA;
  if (!/^[a-z_][a-z\d_]{0,62}$/.test(schema)) {
    throw new ElenchusError(
      'usage',
      "The schema in the store's URL must be a name of small letters, digits and underscores.",
    );
  }
  return { url, shown: shownLocation(url), schema };
}
