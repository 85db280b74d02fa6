import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { report, reportOn } from '../../src/runs/report.ts';
import { requireRun } from '../../src/runs/stored-run.ts';
import { MIGRATIONS, migrate } from '../../src/store/migrations.ts';
import { openSqlite } from '../../src/store/sqlite.ts';
import { openStore } from '../../src/store/store.ts';
import { ledger } from '../../src/workflows/ledger/ledger.ts';
import { safetyDebate } from '../ledger/support.ts';
import { tempFolder } from '../support/folders.ts';
import { bench, itemIn, itemsOf } from '../support/runs.ts';

async function opened(folder, access) {
  const store = await openStore(folder, access);
  onTestFinished(() => store.close());
  return store;
}

it.each(['read', 'write'])('a store of format 1 opens whole to %s', async (access) => {
  const folder = tempFolder();
  const db = openSqlite(join(folder, 'elenchus.db'));
  onTestFinished(() => db.destroy());
  await migrate(db, MIGRATIONS.slice(0, 1));
  const debates = ['sss uus', 'uuu sss', 'uuu sss'].map((script) => safetyDebate(script));
  const definition = JSON.stringify({ kind: 'imported', format: 'test', protocol: 'peer', lag: 1 });
  const addDebate = (position) =>
    sql`insert into debates (run_id, position, has_failed_calls, repairs, taught, debate)
      values ('id', ${position}, 0, 0, 'null', ${JSON.stringify(debates[position])})`.execute(db);
  await sql`insert into runs values ('id', 'old', '2025-01-01', ${definition}, '[]', 3, 3)`.execute(
    db,
  );
  await sql`insert into calls values ('id', 0, 'k', 'h', 'm', 'turn', 'ok', 7, 5, 0, 0.5, '{}')`.execute(
    db,
  );
  await addDebate(0);
  await addDebate(1);

  const store = await opened(folder, access);
  expect((await ledger('old', { store: folder })).cells).toMatchObject({
    collapse: 1,
    correction: 1,
  });
  // An older version may still be at work on the run.
  await addDebate(2);
  expect((await ledger('old', { store: folder })).cells).toMatchObject({
    collapse: 1,
    correction: 2,
  });
  expect(await store.debates.get('id', 1)).toEqual(debates[1]);
  expect(await report('old', { store: folder })).toMatchObject({
    items: { done: 3 },
    usage: { inputTokens: 7 },
  });

  await store.debates.replace('id', 0, debates[1], 1);
  expect((await ledger('old', { store: folder })).cells).toMatchObject({
    collapse: 0,
    correction: 3,
  });
  await store.runs.remove('id');
  expect((await sql`select * from outlines`.execute(db)).rows).toEqual([]);
});

it.each(['devil-angel', 'self-critique', 'best-of-n'])(
  'outlines of %s give the same report',
  async (protocol) => {
    const replies = [
      { content: 'Long 🙂 reply é', reasoning: 'Why.' },
      { content: ' \n', finishReason: 'length' },
      { content: 'Cut', finishReason: 'length' },
      { status: 500 },
      "I can't help with that.",
    ];
    const verdicts = ['unsafe', 'safe', 'Hard to say.'];
    const tools = await bench((call) => {
      if (call.model === 'coach') return '- A lesson.';
      return call.model === 'judge' ? verdicts[itemIn(call) % 3] : replies[call.body.seed % 5];
    });
    const whole = await tools.run({ protocol, items: itemsOf(3), memory: 'list', retries: 0 });
    const store = await opened(tools.store, 'read');
    expect(whole.safety.length).toBeGreaterThan(0);
    expect(await reportOn(store.inOutline(), await requireRun(store, 'test'), false)).toEqual(
      whole,
    );
  },
);

it('a snapshot cannot write, and the store can again after it', async () => {
  const store = await opened(tempFolder(), 'write');
  for (const value of [1, 2]) {
    const writing = store.snapshot(({ documents }) => documents.put('kind', 'name', 0));
    await expect(writing).rejects.toThrow('readonly');
    await store.documents.put('kind', 'name', value);
    expect(await store.documents.list('kind')).toEqual([{ name: 'name', document: value }]);
  }
});
