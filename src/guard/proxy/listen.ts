import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6, type Socket } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { ElenchusError, messageOf } from '../../core/errors.ts';
import { isLoopback } from './access.ts';

export interface Listening {
  url: string;
  port: number;
  /** Takes no new requests, and gives those in flight ten seconds to end. */
  close(): Promise<void>;
}

const GRACE_MS = 10_000;
const SWEEP_MS = 50;
/** Longer than a load balancer's usual 60 s, so that it never reuses a connection as it closes. */
const KEEP_ALIVE_MS = 65_000;

export function checkRange(flag: string, value: number, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new ElenchusError('usage', `${flag} must be a whole number from ${least} to ${most}.`);
}

/** Refuses, before anything is loaded, an address that a server must not listen on. */
export function checkAddress(host: string, port: number, token: string | undefined): void {
  checkRange('--port', port, 0, 65_535);
  if (token !== undefined && !/^[!-~]+$/.test(token)) {
    throw new ElenchusError('usage', 'The token must be printable ASCII, with no spaces.');
  }
  if (token !== undefined || isLoopback(host)) return;
  throw new ElenchusError(
    'usage',
    `--host ${host} is open to other machines, so it needs a token. Set ELENCHUS_TOKEN or --token.`,
  );
}

/** Node's own sweep spares a connection that has yet to send anything, as a browser's spare one. */
function idleCloser(server: Server): () => void {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
  });
  return () => {
    server.closeIdleConnections();
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  };
}

export async function listen(app: Hono, host: string, port: number): Promise<Listening> {
  // A library must not replace its host's global Request and Response.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  const closeIdle = idleCloser(server);
  await once(server.listen(port, host), 'listening').catch((cause: NodeJS.ErrnoException) => {
    const why =
      cause.code === 'EADDRINUSE' ? 'it is in use. Choose another --port.' : messageOf(cause);
    throw new ElenchusError('usage', `Cannot listen on ${host}, port ${port}: ${why}`, { cause });
  });
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${isIPv6(bound.address) ? `[${bound.address}]` : bound.address}:${bound.port}`,
    port: bound.port,
    async close() {
      const sweep = setInterval(closeIdle, SWEEP_MS);
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
