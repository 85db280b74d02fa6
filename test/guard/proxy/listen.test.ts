import { once } from 'node:events';
import { Server } from 'node:http';
import { connect } from 'node:net';
import { Hono } from 'hono';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listen } from '../../../src/guard/proxy/listen.ts';

test('a connection that has sent nothing does not hold up the close', async () => {
  const forcing = vi.spyOn(Server.prototype, 'closeAllConnections');
  onTestFinished(() => forcing.mockRestore());
  const server = await listen(new Hono(), '127.0.0.1', 0);
  const spare = connect(server.port, '127.0.0.1').resume();
  await once(spare, 'connect');
  // Once a later connection is answered, the server has accepted the first.
  expect((await fetch(server.url)).status).toBe(404);

  await Promise.all([server.close(), once(spare, 'close')]);
  expect(forcing).not.toHaveBeenCalled();
});
