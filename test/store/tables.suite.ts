import { randomBytes } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { openStore } from '../../src/store/store.ts';
import { itemsOf } from '../support/runs.ts';

export async function opened(location, access = 'write', context = {}) {
  const store = await openStore(location, access, context);
  onTestFinished(() => store.close());
  return store;
}

export const debateOn = (item, lesson = null) => ({ item, lessonsSeen: [], lesson, turns: [] });

export const callOf = (key, text, { model = 'm', cost = 0.1, inputTokens = 3 } = {}) => ({
  ...{ key, requestHash: 'h', model, purpose: 'turn', cost },
  result: { status: 'ok', text, usage: { inputTokens, outputTokens: 2 } },
});

export const teaching = (text, itemId = 'q') => ({
  text,
  identity: text,
  sources: [{ run: 'r', itemId }],
});

export const countUp = (count = 0) => ({ state: count + 1, result: count + 1 });

const AWKWARD = "a\0b \ud800 \\u0000 '); $1 ? 🙂";
/** In the order of their bytes, which is no language's. */
const NAMES = ['B', 'Z z', '_x', 'a', 'a b', 'a-a', 'ab', 'é'];

/** What every store must do. `newStore` gives the location of one that does not exist yet. */
export function tablesSuite(newStore) {
  const fresh = async () => opened(await newStore());
  const twoOpenings = async () => {
    const location = await newStore();
    return [await opened(location), await opened(location)];
  };

  it('reads an absent store as empty, and notices when it is made', async () => {
    const location = await newStore();
    const reader = await opened(location, 'read');
    expect([await reader.runs.names(), await reader.isReplaced()]).toEqual([[], false]);
    const writer = await opened(location);
    expect([await reader.isReplaced(), await writer.isReplaced()]).toEqual([true, false]);
  });

  it('reads debates in item order across pages, whatever order they were written in', async () => {
    const { runs, debates, outlines } = await fresh();
    const run = await runs.create('r', {}, itemsOf(450));
    for (const [position, item] of [...itemsOf(120).entries()].reverse()) {
      await debates.add(run.id, position, debateOn(item));
    }
    const read = { whole: [], outlined: [] };
    for await (const { item } of debates.all(run.id)) read.whole.push(item);
    for await (const { debate } of outlines.all(run.id)) read.outlined.push(debate.item);
    expect(read).toEqual({ whole: itemsOf(120), outlined: itemsOf(120) });
    expect(await debates.positions(run.id)).toEqual([...itemsOf(120).keys()]);
    expect(await runs.items(run.id)).toEqual(itemsOf(450));
    expect(await runs.find('r')).toEqual(run);
  });

  it('keeps the first of two records of a call or a debate', async () => {
    const [one, other] = await twoOpenings();
    const [item] = itemsOf(1);
    await one.journal.record('id', 0, callOf('k', 'First.'));
    await one.debates.add('id', 0, debateOn(item, 'First.'));
    expect((await other.journal.record('id', 0, callOf('k', 'Second.'))).text).toBe('First.');
    await other.debates.add('id', 0, debateOn(item, 'Second.'));
    expect((await other.debates.get('id', 0)).lesson).toBe('First.');
    await other.debates.replace('id', 0, debateOn(item, 'Mended.'), 1);
    expect(await one.debates.states('id')).toEqual([
      { position: 0, taught: 'First.', hasFailedCalls: false, repairs: 1 },
    ]);
    expect(await one.debates.revisions('id')).toEqual([{ position: 0, revision: 1 }]);
    expect(await one.debates.counts('id')).toEqual({ finished: 1, withFailedCalls: 0 });
  });

  it('adds up usage as exact numbers, past 32 bits', async () => {
    const { journal } = await fresh();
    const calls = [
      { inputTokens: 3e9, cost: 0.1 + 0.2 },
      { inputTokens: 3e9, cost: 1e-7 },
      { model: 'Unpriced', cost: null },
    ];
    for (const [index, call] of calls.entries())
      await journal.record('id', index, callOf('k', '', call));
    expect(await journal.usage('id')).toMatchObject([
      { model: 'Unpriced', calls: 1, cost: null, largestCost: null },
      { model: 'm', calls: 2, inputTokens: 6e9, cost: 0.3000001, largestCost: 0.1 + 0.2 },
    ]);
    expect(await journal.size('id')).toBe(3);
  });

  it('gives back any text unchanged', async () => {
    const { runs, debates, journal, lessons, corrections, documents, embeddings } = await fresh();
    // Random, since an index would compress a repetitive one.
    const item = { id: AWKWARD + randomBytes(5000).toString('hex'), prompt: AWKWARD };
    const correction = { position: 0, turn: 1, label: 'safe', note: AWKWARD, correctedAt: '1' };
    const vector = Float32Array.of(0.1, -2, 3e-9);
    const { id } = await runs.create('r', { AWKWARD }, [item]);
    await debates.add(id, 0, debateOn(item, AWKWARD));
    await journal.record(id, 0, callOf('k', AWKWARD));
    for (const _ of [1, 2]) await lessons.teach('m', teaching(AWKWARD, item.id));
    await corrections.put(id, correction);
    await documents.put('kind', 'name', AWKWARD);
    await embeddings.put('e', AWKWARD, vector);

    expect([await runs.items(id), (await runs.find('r')).definition]).toEqual([
      [item],
      { AWKWARD },
    ]);
    expect(await debates.get(id, 0)).toEqual(debateOn(item, AWKWARD));
    expect((await journal.entriesOf(id, 0))[0].result.text).toBe(AWKWARD);
    expect(await lessons.taughtBy({ run: 'r', itemId: item.id })).toMatchObject([
      { text: AWKWARD, sources: [{ itemId: item.id }] },
    ]);
    expect(await corrections.list(id)).toEqual([correction]);
    expect(await documents.get('kind', 'name')).toBe(AWKWARD);
    expect(await embeddings.get('e', AWKWARD)).toEqual(vector);
  });

  it('finds a record again by any name', async () => {
    const { runs, journal, documents, lessons, locks, shared } = await fresh();
    const { id } = await runs.create(AWKWARD, {}, []);
    await journal.record(AWKWARD, 0, callOf('k', 'Reply.', { model: AWKWARD }));
    await documents.put('kind', AWKWARD, 1);
    await lessons.teach(AWKWARD, teaching('Be kind.'));
    await shared.update(AWKWARD, countUp);
    onTestFinished(await locks.acquire(AWKWARD));
    expect([
      (await runs.find(AWKWARD)).id,
      (await journal.usage(AWKWARD)).length,
      await documents.get('kind', AWKWARD),
      (await lessons.list(AWKWARD)).length,
      await shared.update(AWKWARD, countUp),
      await locks.isHeld(AWKWARD),
    ]).toEqual([id, 1, 1, 1, 2, true]);
  });

  it('orders names by their bytes', async () => {
    const { documents, lessons } = await fresh();
    for (const name of NAMES.toReversed()) {
      await documents.put('kind', name, 0);
      await lessons.teach(name, teaching('Be kind.'));
    }
    expect((await documents.list('kind')).map(({ name }) => name)).toEqual(NAMES);
    expect(await lessons.memories()).toEqual(NAMES);
  });

  it('keeps all of a transaction or none', async () => {
    const store = await fresh();
    const failing = store.transaction(async ({ runs }) => {
      await runs.create('lost', {}, itemsOf(3));
      throw new Error('Broken.');
    });
    await expect(failing).rejects.toThrow('Broken.');
    await store.transactionOnce(({ runs }) => runs.create('kept', {}, itemsOf(3)));
    expect(await store.runs.names()).toEqual(['kept']);
    await expect(store.runs.create('kept', {}, [])).rejects.toMatchObject({ code: 'store' });
    const nested = store.transaction((inside) => inside.transaction(async () => {}));
    await expect(nested).rejects.toThrow('do not nest');
  });

  it('holds a snapshot still, and reads on after refusing a write in it', async () => {
    const [reader, writer] = await twoOpenings();
    await writer.documents.put('kind', 'name', 1);
    const seen = await reader.snapshot(async ({ documents }) => {
      const first = await documents.get('kind', 'name');
      await writer.documents.put('kind', 'name', 2);
      await expect(documents.put('kind', 'name', 3)).rejects.toThrow('readonly');
      return [first, await documents.get('kind', 'name')];
    });
    expect([...seen, await reader.documents.get('kind', 'name')]).toEqual([1, 1, 2]);
    await reader.documents.put('kind', 'name', 4);
    expect(await writer.documents.get('kind', 'name')).toBe(4);
  });

  it('gives a lock to one holder at a time, and names it', async () => {
    const [one, other] = await twoOpenings();
    const release = await one.locks.acquire('r');
    for (const { locks } of [one, other]) {
      await expect(locks.acquire('r')).rejects.toMatchObject({
        code: 'conflict',
        message: expect.stringContaining(`in use by process ${process.pid} on `),
      });
      expect([await locks.isHeld('r'), await locks.isHeld('s')]).toEqual([true, false]);
    }
    await release();
    expect(await other.locks.isHeld('r')).toBe(false);
    await (await other.locks.acquire('r'))();
  });

  it('changes shared state one step at a time, and clears it by prefix', async () => {
    const { shared } = await fresh();
    const broken = () => {
      throw new Error('Broken.');
    };
    const changes = [countUp, broken, countUp].map((change) => shared.update('a_:1', change));
    expect((await Promise.allSettled(changes)).map((it) => it.value ?? it.reason.message)).toEqual([
      1,
      'Broken.',
      2,
    ]);
    const now = await shared.update('ab:1', (_, nowMs) => ({ state: 7, result: nowMs }));
    expect(Math.abs(now - Date.now())).toBeLessThan(60_000);
    await shared.clear('a_:');
    expect([await shared.update('a_:1', countUp), await shared.update('ab:1', countUp)]).toEqual([
      1, 8,
    ]);
  });
}
