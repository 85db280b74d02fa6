import { expect, it } from 'vitest';
import { withStore } from '../../src/runs/context.ts';
import { fileOf } from '../compare/support.ts';
import { answering, bbqRows, debiasing, iterationOf, marksIn } from '../debias/support.ts';
import { hardening, madeUpItems, REFUSAL } from '../harden/support.ts';
import { tempFolder } from '../support/folders.ts';
import { addRun, filed, mixedSafety, served } from './support.ts';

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
  expect(await statusNow()).toBe('incomplete');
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

it("gives a harden's warnings as the command does", async () => {
  const items = madeUpItems().flatMap((item) => [item, { ...item, id: `${item.id}-again` }]);
  const { harden, options } = await hardening({}, { items });
  await harden();
  const { warnings } = await harden({ name: 'second', out: `${options.out}-2` });
  expect(warnings.join()).toMatch(/too hopeful.*repeated an earlier prompt/);
  const { ask } = await served(options.store);
  expect((await ask('harden', { name: 'second' })).warnings).toEqual(warnings);
});

it("marks the answers behind a debias's refusals, and shows only its own trainings", async () => {
  const { debias, options } = await debiasing({
    answer: (call) =>
      iterationOf(call) === 1 && /[02468]q/.test(marksIn(call.messages)[0])
        ? REFUSAL
        : answering(call),
  });
  const { arms, iterations } = await debias();
  // Of a run that shares its name, and of an earlier debias that went further.
  await addRun(options.store, 'd', mixedSafety(6));
  await withStore(options, 'write', async ({ documents }) => {
    for (const name of ['d/adapter-1', 'd/2/ppo']) {
      await documents.put('training', name, { name, partOf: 'd', status: 'complete', curve: [] });
    }
  });
  const { ask } = await filed(options.store, 'debias:d', { redact: true });
  const { answers, trainings } = await ask('debias', { name: 'd' });
  const refused = answers.filter(({ countedIn }) => countedIn.includes('refusals'));
  const { count, total } = arms.at(-1).refusals.after;
  expect(count > 0 && count < total).toBe(true);
  expect(refused.map(({ arm }) => arm)).toEqual(Array(count).fill('trained'));
  expect(trainings.map(({ name }) => name).sort()).toEqual(
    iterations[0].trainings.map(({ name }) => name).sort(),
  );
  const run = await (await served(options.store)).ask('run', { run: 'd' });
  expect(run.trainings).toEqual(['d/adapter-1']);
});

it('shows the debates of a debias that stopped before it trained', async () => {
  const { debias, options } = await debiasing({}, { minPairs: 999 });
  await expect(debias()).rejects.toThrow('training needs 999');
  const { ask } = await filed(options.store, 'd');
  expect((await ask('debias', { name: 'd' })).runs).toEqual(['d-debates-1']);
  expect((await ask('debates', { run: 'd-debates-1' })).total).toBe(4);
});
