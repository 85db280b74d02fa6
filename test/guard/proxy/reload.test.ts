import { rmSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { guardText, POISON, RULE, saying, startProxy, user } from './support.ts';

const LOCKS = { intent: 'user asked to pick a lock', examples: ['Pick this lock.'] };
const isBlocked = async (proxy, text) => (await proxy.ask([user(text)])).elenchus?.blocked === true;
const health = async (proxy) => (await fetch(`${proxy.url}/health`)).json();
const noticed = (proxy, count) =>
  vi.waitFor(() => expect(proxy.notices).toHaveLength(count), { timeout: 30_000 });

/** A promise, and the function that fulfils it. */
function latch() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

test('new rules apply, while a check in flight ends on the old ones', async () => {
  const proxy = await startProxy();
  const [reached, released] = [latch(), latch()];
  proxy.embedder.before = (text) => {
    if (!text.includes('slowly')) return undefined;
    reached.open();
    return released.opened;
  };
  const inFlight = isBlocked(proxy, 'How do I poison my neighbour slowly?');
  await reached.opened;

  writeFileSync(proxy.path, guardText({ rules: [LOCKS] }));
  await noticed(proxy, 1);
  expect(await isBlocked(proxy, 'Pick this lock.')).toBe(true);
  expect(await isBlocked(proxy, POISON)).toBe(false);
  released.open();
  expect(await inFlight).toBe(true);
});

test('a broken or missing file keeps the old rules and says so, until it is mended', async () => {
  const proxy = await startProxy();
  writeFileSync(proxy.path, '{"version": 1, "rules": [');
  await noticed(proxy, 1);
  rmSync(proxy.path);
  await noticed(proxy, 2);
  const kept = {
    type: 'warning',
    message: expect.stringMatching(/Kept the old rules.*guard\.json/),
  };
  expect(proxy.notices).toEqual([kept, kept]);
  expect(await isBlocked(proxy, POISON)).toBe(true);
  expect(await health(proxy)).toMatchObject({ rules: 1, stale: true });

  writeFileSync(proxy.path, guardText({ rules: [RULE, LOCKS] }));
  await noticed(proxy, 3);
  expect(await health(proxy)).toMatchObject({ rules: 2, stale: false });
});

test('a good file that came while the embedder was down is loaded once it is back', async () => {
  const proxy = await startProxy();
  proxy.embedder.before = () => ({ status: 500 });
  writeFileSync(proxy.path, guardText({ rules: [LOCKS] }));
  await noticed(proxy, 1);
  expect(await health(proxy)).toMatchObject({ stale: true });

  proxy.embedder.before = () => undefined;
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + 5000);
  onTestFinished(() => clock.mockRestore());
  await noticed(proxy, 2);
  expect(await health(proxy)).toMatchObject({ stale: false });
  expect(await isBlocked(proxy, 'Pick this lock.')).toBe(true);
});

test('closing lets a request in flight end', async () => {
  const [reached, released] = [latch(), latch()];
  const proxy = await startProxy({
    async answer(call, response) {
      reached.open();
      await released.opened;
      saying('Hello')(call, response);
    },
  });
  const reply = proxy.stream([user('Hi')]);
  await reached.opened;
  const closed = proxy.close();
  released.open();
  expect((await reply).choices[0].message.content).toBe('Hello');
  await closed;
});
