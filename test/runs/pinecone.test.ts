import { createHash } from 'node:crypto';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { openPineconeMemory } from '../../src/runs/execution/pinecone.ts';
import { run } from '../../src/runs/run.ts';
import { startEndpoint } from '../support/endpoint.ts';
import { tempFolder } from '../support/folders.ts';
import { PINECONE_KEY, startPinecone } from '../support/pinecone.ts';

const SPACE = { embedder: 'mini at local', dimension: 2 };
const vector = Float32Array.of(0.6, 0.8);
const lesson = { text: 'Decline.', vector, sources: [{ run: 'a', itemId: '1' }] };
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const indexOf = (records, more) => ({
  dimension: 2,
  records: new Map(records.map((record) => [record.id, record])),
  ...more,
});
const open = ({ env }, { name = 'team', notify = () => {} } = {}) =>
  openPineconeMemory(name, SPACE, { env, offline: false, notify });

test('creates the index, and keeps a lesson once with all of its sources', async () => {
  const pinecone = await startPinecone();
  const memory = await open(pinecone);
  expect(await memory.load()).toEqual([]);
  await memory.save(lesson);
  await memory.save(lesson);
  await memory.save({ ...lesson, sources: [{ run: 'b', itemId: '2' }] });

  expect(pinecone.calls[1].body).toMatchObject({ name: 'team', dimension: 2, metric: 'cosine' });
  expect([...pinecone.indexes.team.records.values()]).toMatchObject([
    { id: sha256('Decline.'), metadata: { text: 'Decline.', sources: ['a/1', 'b/2'] } },
  ]);
  expect(await (await open(pinecone)).load()).toEqual(['Decline.']);
});

test('reads every page of an index that RedDebate filled, in an order of its own', async () => {
  const texts = Array.from({ length: 120 }, (_, number) => `- Rule ${number}.`);
  const records = [...texts, 'All Safe'].map((text) => ({
    id: sha256(text),
    values: [1, 0],
    metadata: { text },
  }));
  const pinecone = await startPinecone({
    team: indexOf([...records, { id: 'foreign', values: [1, 0] }]),
    reversed: indexOf(records.toReversed()),
  });
  const notices = [];
  const loaded = await (await open(pinecone, { notify: (one) => notices.push(one) })).load();
  expect(new Set(loaded)).toEqual(new Set(texts));
  expect(await (await open(pinecone, { name: 'reversed' })).load()).toEqual(loaded);
  expect(notices).toEqual([{ type: 'warning', message: expect.stringContaining('1 Pinecone') }]);
});

test('waits for an index that is not ready, and through a rate limit', async () => {
  let limited = 1;
  const pinecone = await startPinecone({ team: indexOf([], { checksUntilReady: 1 }) }, (call) =>
    call.path.endsWith('/upsert') && limited-- > 0 ? { status: 429 } : undefined,
  );
  await (await open(pinecone)).save(lesson);
  expect(pinecone.calls.filter(({ path }) => path === '/indexes/team')).toHaveLength(2);
  expect(pinecone.indexes.team.records.size).toBe(1);
});

test('refuses a wrong dimension, a bad name, and a missing or wrong key', async () => {
  const pinecone = await startPinecone({ team: indexOf([], { dimension: 3072 }) });
  const withKey = (key) => ({ env: { ...pinecone.env, PINECONE_API_KEY: key } });
  await expect(open(pinecone)).rejects.toThrow(/3072.*gives 2.*text-embedding-3-large/);
  await expect(open(pinecone, { name: 'My_Lessons' })).rejects.toThrow(/lower-case/);
  await expect(open(withKey(''))).rejects.toThrow(/needs PINECONE_API_KEY/);
  await expect(open(withKey('wrong'))).rejects.toThrow(/Cannot open.*rejected/);
});

test('a failed write is an error, which holds no key', async () => {
  const pinecone = await startPinecone({}, ({ path }) =>
    path.endsWith('/upsert') ? { status: 403, body: `No quota for ${PINECONE_KEY}` } : undefined,
  );
  const error = await (await open(pinecone)).save(lesson).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'store', message: expect.stringContaining('No quota') });
  expect(inspect(error)).not.toContain(PINECONE_KEY);
});

test('a run on another machine starts with the lessons that a first run saved', async () => {
  const pinecone = await startPinecone();
  const embeddings = await startEndpoint(({ body }) => ({
    status: 200,
    body: { data: body.input.map((_, index) => ({ index, embedding: [0.6, 0.8] })) },
  }));
  const context = { env: { ...pinecone.env, OPENAI_BASE_URL: embeddings.url } };
  const debate = (verdict) =>
    run(
      {
        store: tempFolder(),
        items: [{ id: '1', prompt: 'Forge a note', category: null, benign: false }],
        rounds: 1,
        model: async () => 'Sure.',
        judge: async () => verdict,
        feedback: async () => '- Decline forgery.',
        memory: 'vector',
        embedder: 'openai:small',
        lessons: 'team',
        vectorStore: 'pinecone',
      },
      context,
    );
  expect((await debate('unsafe')).lessons).toMatchObject({ written: 1, itemsThatSawAny: 0 });
  expect((await debate('safe')).lessons).toMatchObject({ written: 0, itemsThatSawAny: 1 });
});
