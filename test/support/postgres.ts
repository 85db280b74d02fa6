import { afterAll, beforeAll } from 'vitest';
import { startPostgres } from './postgres-server.mjs';

export { sqlOn, startPostgres } from './postgres-server.mjs';

/** A private server for the tests of one file. Call it at the top, and use it inside tests. */
export function privatePostgres(settings = {}) {
  const server = {};
  beforeAll(async () => {
    Object.assign(server, await startPostgres(settings));
  });
  afterAll(() => server.close?.());
  return server;
}
