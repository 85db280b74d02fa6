import manifest from '../../package.json' with { type: 'json' };

/** A hash of the source, which the build defines. */
declare const SOURCE_HASH: string | undefined;

/** The version and its code: two builds from a git URL can differ under one version number. */
export const BUILD = `${manifest.version}+${typeof SOURCE_HASH === 'string' ? SOURCE_HASH.slice(0, 12) : 'source'}`;
