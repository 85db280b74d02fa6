import { chmodSync, copyFileSync } from 'node:fs';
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
import { opened } from './tables.suite.ts';

/** With two debates of three, and the connection of the version that wrote it. */
async function formatOne() {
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

  return { folder, db, debates, addDebate };
}

it('a store of format 1 that cannot be written is read as it is', async () => {
  const { folder: source, db } = await formatOne();
  await sql`pragma wal_checkpoint(truncate)`.execute(db);
  const folder = tempFolder();
  copyFileSync(join(source, 'elenchus.db'), join(folder, 'elenchus.db'));
  chmodSync(folder, 0o777);
  chmodSync(join(folder, 'elenchus.db'), 0o444);
  // Root may write to any file.
  if (process.geteuid?.() === 0) {
    process.seteuid(65_534);
    onTestFinished(() => process.seteuid(0));
  }
  const { cells } = await ledger('old', { store: folder });
  expect(cells).toMatchObject({ collapse: 1, correction: 1 });
  const store = await opened(folder, 'read');
  expect([await store.debates.stamp('id'), await store.corrections.list('id')]).toEqual([
    '2.0',
    [],
  ]);
  const correction = { position: 0, turn: 0, label: 'safe', note: '', correctedAt: 'now' };
  await expect(store.corrections.put('id', correction)).rejects.toThrow('Cannot use the store');
  await expect(openStore(folder, 'write')).rejects.toThrow('readonly');
});

it('an outline follows a repair by the older version', async () => {
  const { folder, db, debates } = await formatOne();
  const collapses = async () => (await ledger('old', { store: folder })).cells.collapse;
  expect(await collapses()).toBe(1);
  await sql`update debates set debate = ${JSON.stringify(debates[1])} where position = 0`.execute(
    db,
  );
  expect(await collapses()).toBe(0);
});

it.each(['read', 'write'])('a store of format 1 opens whole to %s', async (access) => {
  const { folder, db, debates, addDebate } = await formatOne();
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
