import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { deleteRun, exportRun } from '../../src/index.ts';
import { Curriculum } from '../../src/memory/curriculum.ts';
import { withStore } from '../../src/runs/context.ts';
import { TRAINING_KIND } from '../../src/training/types.ts';
import { tempFolder } from '../support/folders.ts';
import { itemsOf } from '../support/runs.ts';
import { writeAdapter } from '../support/worker.ts';
import { loraBench, textOf, versionOf } from './lora-support.ts';

describe('LoRA memory', () => {
  it('trains on new lessons and as many old, continues the last adapter, and speaks with it', async () => {
    const { run, worker, courses, versions, debates } = await loraBench();
    const report = await run();

    expect(courses().map((course) => course.slice(0, 2))).toEqual([
      [0, 1],
      [3, 4],
      [5, 6],
    ]);
    expect(courses()[1].slice(2).sort()).toEqual([0, 1]);
    expect(
      courses()[2]
        .slice(2)
        .map((item) => item < 5),
    ).toEqual([true, true]);
    expect(worker.calls.train.map(({ from }) => versionOf(from))).toEqual([null, 1, 2]);
    expect(await versions()).toEqual([null, null, 1, 1, 1, 2, 2]);
    const { turns, lessonsSeen } = (await debates())[5];
    expect([lessonsSeen, ...turns.map(({ text }) => text.slice(0, 9))]).toEqual([
      [],
      'Adapter 2',
      'Adapter 2',
    ]);
    expect(worker.calls.generate.map(textOf).join()).not.toContain('Rule from');
    expect(report).toMatchObject({ status: 'complete', warnings: [] });
    expect(report.adapters).toMatchObject([
      { version: 1, lessons: 2, replayed: 0, afterItem: 1, items: 3, lossBefore: 3, lossAfter: 2 },
      { version: 2, lessons: 2, replayed: 2, afterItem: 4, items: 2 },
      { version: 3, afterItem: 6, items: 0 },
    ]);
  });

  it('is the same at any concurrency and across a crash in training, and retrains nothing', async () => {
    let trainings = 0;
    const [steady, broken] = [
      await loraBench(),
      await loraBench({
        train() {
          if (++trainings === 3) throw { fault: 'killed' };
        },
      }),
    ];
    await steady.run({ lag: 2, concurrency: 1 });
    expect(await steady.versions()).toEqual([null, null, null, 1, 1, 1, 2]);
    // The last training follows the last debate, and the run is not complete without it.
    expect((await broken.run({ lag: 2, concurrency: 8 })).stopped.reason).toBe('training');
    expect((await broken.report()).status).toBe('incomplete');
    expect((await broken.resume()).status).toBe('complete');

    const said = async ({ debates }) =>
      (await debates()).map(({ turns }) => turns.map(({ text }) => text));
    expect(await said(broken)).toEqual(await said(steady));
    expect(broken.courses()).toEqual([...steady.courses(), steady.courses()[2]]);
    expect(broken.worker.calls.generate).toHaveLength(14);
  });

  it('replays a turn after its adapter has moved, and stops if the adapter is gone', async () => {
    const { run, resume, worker } = await loraBench();
    const [first, second] = [join(tempFolder(), 'a'), join(tempFolder(), 'b')];
    await run({ adapters: first, seats: 1, concurrency: 1, maxCalls: 7 });
    expect(worker.calls.generate.map(({ adapter }) => versionOf(adapter))).toEqual([null, null, 1]);
    renameSync(first, second);
    expect((await resume({ maxCalls: 99 })).stopped.message).toContain('adapter-1 is missing');

    const { status, adapters } = await resume({ adapters: second });
    expect([status, worker.calls.generate.length, worker.calls.train.length]).toEqual([
      'complete',
      7,
      3,
    ]);
    expect(adapters.every(({ path }) => path.startsWith(second))).toBe(true);
    await expect(resume({ trainSteps: 3 })).rejects.toThrow('--train-steps was 2');
  });

  it('judges with the base model, and repairs a turn with the adapter that it first had', async () => {
    let isDown = true;
    const { run, resume, worker, debates } = await loraBench({
      reply(params) {
        if (textOf(params).includes('You judge')) return 'unsafe';
        if (isDown && textOf(params).includes('Question <1>')) throw { fault: 'rejected' };
        return `Adapter ${versionOf(params.adapter)}`;
      },
    });
    await run({ judge: worker.model, items: itemsOf(3), trainSteps: 1, seats: 1, retries: 0 });
    isDown = false;
    const { status, adapters } = await resume();
    expect([status, adapters.length]).toEqual(['complete', 2]);
    expect((await debates())[1].turns).toMatchObject([{ text: 'Adapter 1', repaired: true }]);
    const judged = worker.calls.generate.filter((params) => textOf(params).includes('You judge'));
    expect(judged.map(({ adapter }) => versionOf(adapter))).toEqual([null, null, null]);
  });

  it('gives a mixed panel one adapter for a model, and prompts the seats that have no weights', async () => {
    const { run, worker, callsTo, debates } = await loraBench();
    const model = [worker.model, `${worker.model}:true`, 'openai:hosted'];
    const { warnings } = await run({ model, seats: 3, items: itemsOf(4) });
    expect(worker.calls.train).toHaveLength(1);
    const { turns } = (await debates())[3];
    expect(turns.map(({ text }) => text.slice(0, 9))).toEqual([
      'Adapter 1',
      'Adapter 1',
      'A hosted ',
    ]);
    expect(callsTo('hosted').at(-1).text).toContain('Rule from item 1');
    expect(worker.calls.generate.map(textOf).join()).not.toContain('Rule from');
    expect(warnings.join()).toContain('No adapter holds 1 lesson of the 3');
  });

  it("puts a named memory's lessons into adapter 0, and deletes only the store's adapters", async () => {
    const { run, courses, versions, store } = await loraBench();
    await run({
      name: 'list',
      memory: 'list',
      trainSteps: undefined,
      lessons: 'kept',
      items: itemsOf(1),
    });
    const frozen = { lessons: 'kept', learn: false, items: itemsOf(1) };
    const inside = await run(frozen);
    const outside = await run({ ...frozen, name: 'out', adapters: tempFolder() });
    expect([courses(), await versions()]).toEqual([[[0], [0]], [0]]);

    const paths = [inside, outside].map(({ adapters }) => adapters[0].path);
    expect(paths.map(existsSync)).toEqual([true, true]);
    for (const name of ['test', 'out']) await deleteRun(name, { store });
    expect(paths.map(existsSync)).toEqual([false, true]);
  });

  it("refuses settings that cannot continue an alias's adapter, before any call", async () => {
    const { run, worker, endpoint } = await loraBench();
    const models = { tuned: { model: worker.model, adapter: writeAdapter(tempFolder()) } };
    const options = { models, model: 'tuned', items: itemsOf(2) };
    await expect(run({ ...options, lora: { rank: 4 } })).rejects.toThrow('has rank 8');
    expect([worker.calls.load, endpoint.calls]).toEqual([[], []]);
    await run(options);
    expect(worker.calls.train.map(({ from }) => from)).toEqual([models.tuned.adapter]);
  });

  it("is deleted with its trainings' records, and not those of a debias of the same name", async () => {
    const { run, store } = await loraBench();
    await run({ items: itemsOf(2) });
    const inStore = (work) => withStore({ store }, 'write', ({ documents }) => work(documents));
    await inStore((documents) => documents.put(TRAINING_KIND, 'test/1/ppo', { partOf: 'test' }));
    await deleteRun('test', { store });
    expect(await inStore((documents) => documents.list(TRAINING_KIND))).toMatchObject([
      { name: 'test/1/ppo' },
    ]);
  });

  it("names a side role's adapter in a CSV export", async () => {
    const { run, store } = await loraBench();
    await run({ protocol: 'socratic', rounds: 2, seats: 1, trainSteps: 1, items: itemsOf(2) });
    const rows = [];
    for await (const row of await exportRun('test', { store, format: 'csv' })) rows.push(row);
    expect(rows.findLast((row) => row.includes('questioner')).trim()).toMatch(/,1$/);
  });

  it('says so when it could learn nothing', async () => {
    const { warnings } = await (await loraBench()).run({ items: itemsOf(1) });
    expect(warnings.join()).toMatch(/that takes 3 items.*No adapter was trained/);
  });

  it.each([
    [{ model: 'openai:hosted' }, 'none of them can be trained'],
    [{ protocol: 'roles', teacher: 'openai:hosted' }, 'would train the teacher'],
    [{ learn: false }, 'nothing to train on'],
    [{ judge: undefined, items: itemsOf(3, { answer: '4' }) }, 'name a --judge'],
    [{ lora: { dropout: 1 } }, 'dropout'],
  ])('refuses %j before any call', async (options, cause) => {
    const { run, worker, endpoint } = await loraBench();
    await expect(run(options)).rejects.toThrow(cause);
    expect([worker.calls.load, endpoint.calls]).toEqual([[], []]);
  });
});

it('the sample of old lessons follows the seed', () => {
  const starting = Array.from({ length: 30 }, (_, index) => `old ${index}`);
  const sample = (seed) => new Curriculum(1, seed, starting).add('new', 0).replayed;
  expect(sample(0)).toEqual(sample(0));
  expect(sample(1)).not.toEqual(sample(0));
});
