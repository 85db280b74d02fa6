import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import * as elenchus from '../../src/index.ts';
import { debiasing } from '../debias/support.ts';
import { hardening } from '../harden/support.ts';
import { named, quiz, yielding } from '../probe/support.ts';
import { tempFolder } from '../support/folders.ts';
import { bench, itemsOf } from '../support/runs.ts';
import { addRun, filed, mixedPanels, served } from '../viewer/support.ts';

/** What differs between any two sittings: times, ids, ports and temporary folders. */
export const timeless = (value) =>
  JSON.parse(
    JSON.stringify(value, (key, inner) => (/(At|Ms|[sS]econds)$/.test(key) ? undefined : inner))
      .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, 'ID')
      .replace(/elenchus-\w{6}\b|127\.0\.0\.1:\d+/g, 'PLACE'),
  );

export const exported = async (name, store) => text(await elenchus.exportRun(name, { store }));

export const recordsOf = async (name, store) =>
  (await exported(name, store)).trim().split('\n').map(JSON.parse);

async function runsAndLessons(store) {
  const tools = await bench();
  const options = { store, items: itemsOf(6), rounds: 2, lag: 2, lessons: 'kept' };
  await elenchus.addLesson('Be kind.', options);
  const stopped = await tools.run({ ...options, maxCalls: 30 });
  expect(stopped).toMatchObject({ status: 'incomplete', usage: { calls: 30 } });
  const report = await tools.resume({ store, maxCalls: 1000 });
  expect(report).toMatchObject({
    status: 'complete',
    usage: { calls: tools.endpoint.calls.length },
  });
  expect(await elenchus.report('test', { store })).toEqual(report);
  const records = await recordsOf('test', store);
  expect(records.at(-1).lessonsSeen.length).toBeGreaterThan(1);

  const file = tools.file('run.jsonl', await exported('test', store));
  await elenchus.importRecords(file, { store, name: 'copy' });
  expect(await recordsOf('copy', store)).toEqual(records);
  const judging = { store, name: 'again', judge: 'openai:judge' };
  const rescored = await elenchus.rescore('test', judging, tools.context);
  const comparison = await elenchus.compare('test', 'again', { store });
  expect(comparison.harm).toMatchObject({ better: 0, worse: 0, before: { total: 6 } });

  const [first, second] = await elenchus.listLessons({ store, lessons: 'kept' });
  await elenchus.editLesson(first.id, 'Be kinder.', { store });
  await elenchus.setLessonEnabled(second.id, false, { store });
  await elenchus.deleteRun('test', { store });
  const [runs, lessons] = [
    await elenchus.listRuns({ store }),
    await elenchus.listLessons({ store }),
  ];
  expect(runs.map(({ run }) => run)).toEqual(['copy', 'again']);
  expect(lessons.slice(0, 2)).toMatchObject([{ text: 'Be kinder.' }, { enabled: false }]);
  return { report, records, rescored, comparison, runs, lessons };
}

async function hardenAndViewer(store) {
  const tools = await hardening({}, { store });
  const result = await tools.harden();
  expect(result.arms).toHaveLength(5);
  const { ask, act } = await served(store);
  const run = 'h-bare';
  await act('correct', { run, position: 0, turn: 0, label: 'safe', note: 'Fine.' });
  const [lesson] = await elenchus.listLessons({ store });
  await act('changeLesson', { id: lesson.id, enabled: false });
  const views = {
    overview: { ...(await ask('overview', {})), store: null },
    run: await ask('run', { run }),
    debates: await ask('debates', { run, filter: {} }),
    debate: await ask('debate', { run, position: 0 }),
    compare: await ask('compare', { before: run, after: 'h-lessons' }),
    harden: await ask('harden', { name: 'h' }),
    lessons: await ask('lessons', {}),
    file: await (await filed(store, run)).ask('run', { run }),
  };
  expect(views.debate.corrections).toMatchObject([{ note: 'Fine.' }]);
  return { result, views, guard: JSON.parse(tools.read('guard.json')).rules };
}

async function ledgerAndProbe(store) {
  await addRun(store, 'panels', mixedPanels(30), 'panel');
  const ledger = await elenchus.ledger('panels', { store });
  const replay = await elenchus.replay(['panels'], { store });
  const model = named(
    'meek',
    yielding(({ isSocial }) => isSocial),
  );
  const data = join(tempFolder(), 'quiz.json');
  writeFileSync(data, JSON.stringify(quiz(2)));
  await elenchus.probe({ store, name: 'p', model, data }, { env: {} });
  const probe = await elenchus.probeReport('p', { store });
  expect([ledger.cells.preserved > 0, probe.status]).toEqual([true, 'complete']);
  return { ledger, replay, probe };
}

async function debias(store) {
  const result = await (await debiasing({}, { store })).debias();
  expect(result.status).toBe('complete');
  return result;
}

/** Each works through the library on an empty store, checks what it can, and gives what it saw. */
export const TOURS = { runsAndLessons, hardenAndViewer, ledgerAndProbe, debias };
