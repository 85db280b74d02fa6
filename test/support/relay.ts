import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** A loopback relay to a test's own database, which fails as a network does. */
export async function startRelay(target) {
  const url = new URL(target);
  const port = Number(url.port);
  const links = new Set();
  let isSilent = false;
  let doomed = null;

  const server = createServer((near) => {
    const link = { near, far: connect(port, '127.0.0.1'), isDead: isSilent, isDoomed: false };
    const { far } = link;
    links.add(link);
    near.on('data', (bytes) => {
      if (link.isDead) return;
      if (doomed?.pattern.test(bytes.toString())) {
        const { arrives } = doomed;
        doomed = null;
        link.isDoomed = true;
        if (!arrives) return near.resetAndDestroy();
      }
      far.write(bytes);
    });
    far.on('data', (bytes) => {
      if (link.isDoomed) near.resetAndDestroy();
      else if (!link.isDead) near.write(bytes);
    });
    near.on('error', () => {}).on('close', () => link.isDead || far.destroy());
    far.on('error', () => {}).on('close', () => link.isDead || near.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const { near, far } of links) for (const socket of [near, far]) socket.destroy();
  });
  url.port = String(server.address().port);

  return {
    url: url.href,
    /** Resets the connection at the next statement that matches: before it arrives, or before its answer does. */
    breakAt(pattern, { arrives }) {
      doomed = { pattern, arrives };
    },
    hasBroken: () => doomed === null,
    /** Nothing passes any more, and neither end is told. */
    silence() {
      isSilent = true;
      for (const link of links) link.isDead = true;
    },
    /** New connections work again. The old ones stay dead. */
    mend() {
      isSilent = false;
    },
  };
}
