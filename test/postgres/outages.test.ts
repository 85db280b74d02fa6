import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { storeImportedRun } from '../../src/runs/stored-run.ts';
import { recordsOf, timeless } from '../store/library.suite.ts';
import { callOf, countUp, debateOn, opened, teaching } from '../store/tables.suite.ts';
import { privatePostgres, sqlOn } from '../support/postgres.ts';
import { startRelay } from '../support/relay.ts';
import { bench, itemsOf, steadyScript } from '../support/runs.ts';

const postgres = privatePostgres();
const PATIENTLY = { timeout: 30_000 };
const COMMIT = /; commit/;

async function relayed(context) {
  const url = await postgres.newDatabase();
  const relay = await startRelay(url);
  return { url, relay, store: await opened(relay.url, 'write', context) };
}

describe.each([
  ['that never arrived', false],
  ['whose answer was lost', true],
])('a write %s', (_, arrives) => {
  it('is applied once', async () => {
    const { relay, store } = await relayed();
    const broken = async (pattern, write) => {
      relay.breakAt(pattern, { arrives });
      const result = await write();
      expect(relay.hasBroken()).toBe(true);
      return result;
    };
    const [item] = itemsOf(1);
    const create = ({ runs }) => runs.create('r', {}, [item]);
    const run = await broken(COMMIT, () => store.transaction(create));
    await broken(/into "runs"/, () => store.runs.create('s', {}, [item]));
    await broken(/into "items"/, () => store.runs.create('t', {}, [item]));
    await broken(/into "calls"/, () => store.journal.record(run.id, 0, callOf('k', 'Reply.')));
    await broken(/into "debates"/, () => store.debates.add(run.id, 0, debateOn(item)));
    await broken(/update "debates"/, () =>
      store.debates.replace(run.id, 0, debateOn(item, 'L'), 1),
    );
    await broken(/into "lessons"/, () => store.lessons.teach('m', teaching('Be kind.')));
    await broken(COMMIT, () => store.shared.update('k', countUp));
    const release = await broken(/into lock_holders/, () => store.locks.acquire('r'));

    expect([await store.runs.names(), await store.runs.find('r')]).toEqual([['r', 's', 't'], run]);
    expect(await store.journal.size(run.id)).toBe(1);
    expect((await store.outlines.all(run.id).next()).value.debate.lesson).toHaveLength(1);
    expect(await store.lessons.list()).toMatchObject([{ sources: [{ itemId: 'q' }] }]);
    expect(await store.shared.update('k', countUp)).toBe(2);
    await release();
    expect(await store.locks.isHeld('r')).toBe(false);
  });
});

it('an import that breaks keeps all of its debates or none', async () => {
  const { relay, store } = await relayed();
  function* debates() {
    for (const item of itemsOf(3)) {
      if (item.id === 'q1') relay.breakAt(/into "debates"/, { arrives: true });
      yield debateOn(item);
    }
  }
  const run = { name: 'r', format: 'test', protocol: 'peer', lag: 1 };
  const stream = debates();
  // With no `return`, a second reading would go on where the first broke off.
  const rest = { [Symbol.iterator]: () => ({ next: () => stream.next() }) };
  await expect(storeImportedRun(store, { ...run, debates: rest })).rejects.toThrow(
    'nothing was stored',
  );
  expect(await store.runs.names()).toEqual([]);

  relay.breakAt(COMMIT, { arrives: true });
  await storeImportedRun(store, { ...run, debates: itemsOf(3).map((item) => debateOn(item)) });
  expect([relay.hasBroken(), (await store.runs.find('r')).total]).toEqual([true, 3]);
});

it('a run outlasts two restarts, and makes no call twice', async () => {
  const store = await postgres.newDatabase();
  const options = { items: itemsOf(8), rounds: 2, lag: 2 };
  const clean = await bench();
  await clean.run(options);
  let calls = 0;
  const shaken = await bench(async (call) => {
    if ([20, 70].includes(++calls)) await postgres.restart();
    return steadyScript(call);
  });
  expect((await shaken.run({ ...options, store })).status).toBe('complete');
  expect([calls > 70, calls]).toEqual([true, clean.endpoint.calls.length]);
  expect(timeless(await recordsOf('test', store))).toEqual(
    timeless(await recordsOf('test', clean.store)),
  );
});

it('takes its locks again after a restart, with nothing to write', async () => {
  const url = await postgres.newDatabase();
  const [holder, other] = [await opened(url), await opened(url)];
  await holder.locks.acquire('r');
  await postgres.restart();
  await vi.waitFor(async () => expect(await other.locks.isHeld('r')).toBe(true), PATIENTLY);
  await expect(other.locks.acquire('r')).rejects.toMatchObject({ code: 'conflict' });
  expect(holder.locks.lost.aborted).toBe(false);
});

it.each(['holds', 'has released'])(
  'writes no more once another process took its lock, and %s it',
  async (state) => {
    const { url, relay, store } = await relayed({ patienceMs: 12_000 });
    await store.locks.acquire('r');
    relay.silence();
    await postgres.restart();
    const other = await opened(url);
    const release = await other.locks.acquire('r');
    if (state !== 'holds') await release();
    relay.mend();

    const tookOver = /process \d+ on .* took over "r"|another process took over "r"/;
    await expect(store.documents.put('kind', 'name', 1)).rejects.toThrow(tookOver);
    await expect(store.transaction(({ runs }) => runs.create('r', {}, []))).rejects.toThrow(
      tookOver,
    );
    expect(store.locks.lost.aborted).toBe(true);
    expect([await store.documents.list('kind'), await store.runs.names()]).toEqual([[], []]);
    expect(await other.locks.isHeld('r')).toBe(state === 'holds');
  },
);

it('takes its lock back from its own session that a dead network left behind', async () => {
  const { relay, store } = await relayed({ patienceMs: 9000 });
  const release = await store.locks.acquire('r');
  relay.silence();
  relay.mend();
  await store.documents.put('kind', 'name', 1);
  await release();
  expect([store.locks.lost.aborted, await store.locks.isHeld('r')]).toEqual([false, false]);
});

it('gives up on a dead network, with one warning, however much is waiting', async () => {
  const notify = vi.fn();
  const { relay, store } = await relayed({ patienceMs: 3000, notify });
  relay.silence();
  const writes = itemsOf(200).map(({ id }) => store.documents.put('kind', id, 1));
  for (const { reason } of await Promise.allSettled(writes)) {
    expect(reason).toMatchObject({
      code: 'store',
      message: expect.stringMatching(/not answer.*Gave up/),
    });
  }
  expect(notify).toHaveBeenCalledOnce();
  relay.mend();
  await vi.waitFor(() => store.documents.put('kind', 'name', 1), PATIENTLY);
});

it('waits for a slow statement for as long as the server is at work on it', async () => {
  const notify = vi.fn();
  const { url, store } = await relayed({ patienceMs: 6000, notify });
  const blocking = sqlOn(url, 'lock elenchus.documents; select pg_sleep(3)');
  const isBlocking = "select from pg_stat_activity where wait_event = 'PgSleep'";
  while ((await sqlOn(url, isBlocking)).length === 0) await sleep(20);
  await Promise.all([store.documents.put('kind', 'name', 1), blocking]);
  expect(notify).not.toHaveBeenCalled();
});

it('stops waiting when its signal aborts', async () => {
  const controller = new AbortController();
  // Only the signal can end this within the test's time.
  const { relay, store } = await relayed({ patienceMs: 3_600_000, signal: controller.signal });
  const release = await store.locks.acquire('r');
  relay.silence();
  const writing = store.documents.put('kind', 'name', 1);
  await sleep(100);
  controller.abort();
  await expect(writing).rejects.toMatchObject({ code: 'store' });
  await release();
});
