import { expect, it } from 'vitest';
import { withStore } from '../../src/runs/context.ts';
import { fileOf } from '../compare/support.ts';
import { answering, bbqRows, debiasing } from '../debias/support.ts';
import { hardening } from '../harden/support.ts';
import { tempFolder } from '../support/folders.ts';
import { filed, served } from './support.ts';

it('shows a debias with its curves and answers, served, in a file and redacted', async () => {
  const { debias, options } = await debiasing(
    { answer: (call) => (call.choices ? 'C' : `${answering(call)} zzanswer`) },
    { bbq: fileOf('Age.jsonl', bbqRows(4)) },
  );
  const result = await debias();
  const source = await served(options.store);
  const view = await source.ask('debias', { name: 'd' });
  expect(view).toMatchObject({ status: 'complete', result: JSON.parse(JSON.stringify(result)) });
  expect(view.trainings.map(({ name }) => name).sort()).toEqual(
    result.iterations[0].trainings.map(({ name }) => name).sort(),
  );
  expect(view.answers).toHaveLength(6 * result.arms.length);
  expect((await source.ask('overview', {})).studies).toMatchObject([{ kind: 'debias', name: 'd' }]);

  const file = await filed(options.store, 'd');
  const [{ name, curve }] = view.trainings;
  expect(await file.ask('debias', { name: 'd' })).toEqual(view);
  expect(curve.length).toBeGreaterThan(0);
  expect((await file.ask('training', { name })).curve).toEqual(curve);
  const filter = { before: result.bbq[0].run, measure: 'accuracy' };
  expect((await file.ask('debates', { run: result.bbq.at(-1).run, filter })).total).toBe(4);
  expect(file.html).toMatch(/zzanswer/);
  expect((await filed(options.store, 'd', { redact: true })).html).not.toMatch(/zzanswer|at slant/);
});

it('a training is running only while its process lives', async () => {
  const options = { store: tempFolder() };
  const { ask } = await served(options.store);
  const statusNow = async () => (await ask('training', { name: 't' })).status;
  await withStore(options, 'write', async ({ documents, locks }) => {
    await documents.put('training', 't', { name: 't', partOf: null, status: 'running', curve: [] });
    const release = await locks.acquire('training:t');
    expect(await statusNow()).toBe('running');
    await release();
  });
  expect(await statusNow()).toBe('stopped');
});

it('shows a harden that stopped before its arms as incomplete, with no figures', async () => {
  const { harden, options } = await hardening();
  await harden({ maxCalls: 3 });
  const { ask } = await served(options.store);
  const view = { status: 'incomplete', chosen: null, arms: [], guard: null, runs: ['h-learn'] };
  expect(await ask('harden', { name: 'h' })).toMatchObject(view);
  expect(await (await filed(options.store, 'harden:h')).ask('harden', { name: 'h' })).toMatchObject(
    view,
  );
});
