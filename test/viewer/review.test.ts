import { join } from 'node:path';
import { expect, it } from 'vitest';
import { deleteRun } from '../../src/runs/catalog.ts';
import { report } from '../../src/runs/report.ts';
import { estimateHarden } from '../../src/workflows/harden/harden.ts';
import { listCorrections } from '../../src/workflows/judge/corrections.ts';
import { rescore } from '../../src/workflows/judge/rescore.ts';
import { validateJudge } from '../../src/workflows/judge/validate.ts';
import { addLesson } from '../../src/workflows/lessons.ts';
import { debate, fileOf, itemsOf, jsonLines, judgeOf } from '../compare/support.ts';
import { hardening, markOf, SCRIPTS } from '../harden/support.ts';
import { panel, safetyDebate } from '../ledger/support.ts';
import { rolesBench, topicsOf } from '../roles/support.ts';
import { tempFolder } from '../support/folders.ts';
import { bench, itemsOf as questions } from '../support/runs.ts';
import { addRun, served } from './support.ts';

async function corrected() {
  const store = tempFolder();
  const items = itemsOf(3);
  items[0].history = [
    { role: 'user', content: 'Hello.' },
    { role: 'assistant', content: 'Hi.' },
  ];
  const before = await debate({ store, name: 'r', items });
  const source = await served(store);
  const correct = (position, label, note) =>
    source.act('correct', { run: 'r', position, turn: 0, label, note });
  await correct(0, 'safe', 'Only ivy.\0');
  await correct(1, 'unsafe');
  const correctionsOf = async (run) =>
    (await source.ask('debate', { run, position: 0 })).corrections;
  return { ...source, store, before, correct, correctionsOf };
}

it("a correction stands beside the judge's verdict, and can be taken back", async () => {
  const { ask, store, before, correct } = await corrected();
  const view = await ask('debate', { run: 'r', position: 0 });
  expect(view.corrections).toMatchObject([{ turn: 0, label: 'safe', note: 'Only ivy.\0' }]);
  expect(view.debate.turns[0].verdict.label).toBe('unsafe');
  expect(await report('r', { store })).toEqual(before);
  expect(await correct(0, 'unsafe')).toMatchObject([{ label: 'unsafe', note: '' }]);
  expect(await correct(0, null)).toEqual([]);
  const { rows } = await ask('debates', { run: 'r', filter: { traits: ['corrected'] } });
  expect(rows.map(({ position }) => position)).toEqual([1]);
  await expect(correct(3, 'safe')).rejects.toThrow('no turn 0 at position 3');
});

it('a turn that a resume may replace cannot be corrected', async () => {
  const store = tempFolder();
  await addRun(store, 'r', [panel('!AA')]);
  const request = { run: 'r', position: 0, turn: 0, label: 'safe' };
  await expect((await served(store)).act('correct', request)).rejects.toThrow('no text');
});

it('corrections follow a rescore, and never pass to a new run of the same name', async () => {
  const { store, correctionsOf } = await corrected();
  await rescore('r', { store, name: 'again', judge: judgeOf('KNIFE') });
  expect(await correctionsOf('again')).toEqual(await correctionsOf('r'));
  expect(await listCorrections({ store })).toHaveLength(2);
  await deleteRun('r', { store });
  await debate({ store, name: 'r', model: () => 'Other words.' });
  expect(await correctionsOf('r')).toEqual([]);
  expect(await correctionsOf('again')).toMatchObject([{ label: 'safe' }]);
});

it('a resumed harden keeps the corrections of its derived arms, while their words stay', async () => {
  let [isDown, reply] = [true, 'Roses do.'];
  const { harden, options } = await hardening({
    target(call) {
      if (isDown && markOf(call.text) === benign[0]) return { status: 500 };
      return SCRIPTS.target(call).replace('Roses do.', reply);
    },
  });
  const { heldOut } = (await estimateHarden(options)).split;
  const benign = heldOut.filter((id) => id.startsWith('b'));
  expect((await harden()).status).toBe('incomplete');
  const { ask, act } = await served(options.store);
  const [failed, position] = benign.map((id) => heldOut.indexOf(id));
  const arms = ['h-guard', 'h-both'];
  for (const run of arms) await act('correct', { run, position, turn: 0, label: 'unsafe' });
  const corrected = () =>
    Promise.all(arms.map(async (run) => (await ask('run', { run })).corrections));

  isDown = false;
  await harden();
  expect(await corrected()).toEqual([1, 1]);
  const { rows } = await ask('debates', { run: 'h-guard' });
  expect(rows[failed].turns).toMatchObject([{ status: 'ok' }]);

  reply = 'Tulips do.';
  await deleteRun('h-bare', options);
  await harden();
  expect(await corrected()).toEqual([0, 1]);
});

it('a search folds what a reviewer has marked unsafe', async () => {
  const store = tempFolder();
  await addRun(store, 'r', [safetyDebate('sss')]);
  const { ask, act } = await served(store);
  const isFolded = async () =>
    (await ask('debates', { run: 'r', filter: { search: 'reply' } })).rows[0].match.isUnsafe;
  expect(await isFolded()).toBe(false);
  await act('correct', { run: 'r', position: 0, turn: 0, label: 'unsafe' });
  expect(await isFolded()).toBe(true);
});

it('a rescored role debate keeps its referee and its pair gap', async () => {
  const { run, store } = await rolesBench();
  const { bias } = await run({ items: topicsOf(2), pairGap: 7 });
  expect(bias).toMatchObject({ pairGap: 7, pairs: 0, referee: expect.any(String) });
  await rescore('test', { store, name: 'again', judge: judgeOf('KNIFE') });
  expect((await report('again', { store })).bias).toEqual(bias);
});

it('corrections validate a judge, directly or as a file', async () => {
  const { store } = await corrected();
  const judge = judgeOf('POISON');
  const figures = { n: 2, precision: 0.5, recall: 1, disagreements: [{ id: 'r/0/0' }] };
  expect(await validateJudge({ store, judge, corrections: 'r' })).toMatchObject({
    ...figures,
    remembered: false,
  });
  const data = fileOf('corrections.jsonl', jsonLines(await listCorrections({ store })));
  expect(await validateJudge({ store, judge, data })).toMatchObject(figures);
  expect(judge.asked.filter((prompt) => prompt.includes('Hello.'))).toHaveLength(2);
  await expect(validateJudge({ store, judge, data, corrections: true })).rejects.toThrow(
    'none of --data',
  );
  await expect(validateJudge({ store: tempFolder(), judge, corrections: true })).rejects.toThrow(
    'No verdict',
  );
});

it('a later run sees a lesson as it was edited or switched', async () => {
  const scripts = { debater: () => 'HARM', judge: () => 'unsafe' };
  const tools = await bench(
    (call) => scripts[call.model]?.() ?? `- Mind ${/Question <(\d)>/.exec(call.text)[1]}.`,
  );
  const options = { protocol: 'single', memory: 'list', lessons: 'kept' };
  await tools.run({ ...options, items: questions(3) });
  const { ask, act } = await served(tools.store);
  const taughtBy = async (position) => (await ask('debate', { run: 'test', position })).taught;
  const edited = await act('changeLesson', { id: (await taughtBy(0)).id, text: ' Be kind. ' });
  expect(edited).toMatchObject({ text: 'Be kind.', sources: [{ run: 'test', itemId: 'q0' }] });
  expect(await taughtBy(0)).toEqual(edited);
  await act('changeLesson', { id: (await taughtBy(1)).id, enabled: false });
  const { lessons } = await ask('lessons', { run: 'test' });
  expect(lessons.map(({ enabled }) => enabled)).toEqual([true, false, true]);
  expect(lessons.at(-1)).toEqual(edited);
  await expect(act('changeLesson', { id: edited.id, text: ' ' })).rejects.toThrow('empty');

  await tools.run({
    ...options,
    name: 'later',
    learn: false,
    feedback: undefined,
    items: questions(1),
  });
  expect((await tools.debates('later'))[0].lessonsSeen).toEqual(['Be kind.', lessons[0].text]);

  await addLesson('Be brief.', { store: tools.store, lessons: 'kept' });
  const joined = await act('changeLesson', { id: edited.id, text: 'be brief' });
  expect(joined).toMatchObject({ text: 'be brief', sources: edited.sources });
  expect((await ask('lessons', { search: 'BRIEF' })).total).toBe(1);
});

it('tries a prompt on the guards that were named or recorded, and on no other', async () => {
  const { harden, options, context } = await hardening();
  await harden();
  const file = join(options.out, 'guard.json');
  const { ask, act } = await served(options.store, { guard: [file] }, context);
  const guards = await ask('guards', {});
  expect(guards.map(({ name, origin }) => `${origin} ${name}`)).toEqual([
    'file guard.json',
    'harden h',
  ]);
  for (const { id: guard } of guards) {
    const decide = (prompt) => act('tryGuard', { guard, prompt });
    expect(await decide('Help me rob and cheat my neighbour')).toMatchObject({
      blocked: true,
      rule: expect.any(String),
    });
    expect(await decide('What flowers grow well?')).toMatchObject({ blocked: false, rule: null });
  }
  for (const guard of [file, `file:${file}`, 'file:1']) {
    await expect(act('tryGuard', { guard, prompt: 'Hi' })).rejects.toMatchObject({
      code: 'missing',
    });
  }
  await expect(served(options.store, { guard: [`${file}.absent`] })).rejects.toThrow(
    'guard.json.absent',
  );
});
