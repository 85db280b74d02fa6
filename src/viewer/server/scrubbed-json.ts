import type { Secrets } from '../../models/secrets.ts';

/** Replies are scrubbed before they are stored, but a prompt or an import may still hold a key. */
export const scrubbedJson = (value: unknown, secrets: Secrets): string =>
  JSON.stringify(value, (_, part) => (typeof part === 'string' ? secrets.scrubReply(part) : part));
