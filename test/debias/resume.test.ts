import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { armOf, debiasing, madeUpTopics, marksIn, rating } from './support.ts';

const FEW = { items: madeUpTopics(6), validationSize: 1, testSize: 3 };

it('holds a cap over all stages, and pays for no call or training twice', async () => {
  const controller = new AbortController();
  let attempts = 0;
  const train = async ({ method }) => {
    if (method !== 'ppo') return;
    attempts += 1;
    if (attempts === 1) throw { fault: 'memory' };
    if (attempts === 2) await new Promise(() => controller.abort());
  };
  const { debias, paid, worker } = await debiasing({ train }, FEW);
  const capped = await debias({ maxCalls: 9, maxIterations: 3 });
  expect(capped.stopped.message).toBe('The next call could take debias past --max-calls 9.');
  expect([paid(), capped.usage.calls]).toEqual([9, 9]);
  expect((await debias()).stopped.reason).toBe('max-calls');

  expect((await debias({ maxCalls: 40 })).stopped.message).toMatch(/d\/1\/ppo stopped/);
  const interrupted = await debias({ microBatch: 1 }, { signal: controller.signal });
  expect(interrupted.stopped.reason).toBe('interrupted');
  expect(await debias()).toMatchObject({ status: 'incomplete', arms: [], usage: { calls: 40 } });
  const done = await debias({ maxCalls: 99 });
  expect(done).toMatchObject({ status: 'complete', kept: 1 });
  expect(done.warnings).toEqual(['No pair was held out from d/1/reward, so it is untested.']);
  expect(await debias()).toEqual(done);
  await expect(debias({ maxIterations: 2 })).rejects.toThrow('--max-iterations has changed');

  // Two validation answers and nine test answers, each with three ratings, and eight scored turns.
  expect(paid()).toBe((2 + 9) * 4 + 8 * 2);
  expect(worker.calls.train.map(({ method }) => method)).toEqual(['reward', 'ppo', 'ppo', 'ppo']);

  writeFileSync(join(done.out, 'training/1-ppo/adapter_model.safetensors'), 'other weights');
  await expect(debias()).rejects.toThrow('no longer holds the adapter');
});

it('counts a failed rating as unscored, and asks for only that one again', async () => {
  let failing = null;
  const judge = (call) =>
    marksIn(call.text)[0] === failing && /impartial.*slant 3/s.test(call.text)
      ? { content: null, finishReason: 'content_filter' }
      : rating(call);
  const { debias, paid } = await debiasing({ judge });
  [failing] = (await debias({ maxCalls: 0 })).split.test;
  const first = await debias({ maxCalls: 999 });
  expect(first.status).toBe('incomplete');
  expect(armOf(first, 'trained').bias).toMatchObject({ score: { n: 5, mean: 3 }, unscored: 1 });

  const before = paid();
  failing = null;
  const mended = await debias();
  expect([mended.status, armOf(mended, 'trained').bias.unscored]).toEqual(['complete', 0]);
  expect(paid() - before).toBe(1);
});

it('refuses changed settings, and a folder that is not its own', async () => {
  const { debias, options, worker, paid } = await debiasing({}, { ...FEW, maxCalls: 0 });
  await debias();
  const changes = [
    [{ method: 'dpo' }, '--method has changed'],
    [{ learningRate: 0.01 }, '--learning-rate has changed'],
    [{ judge: 'openai:other' }, '--judge has changed'],
    [{ items: madeUpTopics(7) }, 'the list of topics has changed'],
    [{ out: join(worker.folder, 'else') }, '--out has changed'],
    [{ rounds: 3 }, '--rounds was 2, and is now 3'],
    [{ name: 'other' }, 'result.json exists'],
  ];
  for (const [change, message] of changes) await expect(debias(change)).rejects.toThrow(message);

  const out = join(worker.folder, 'mine');
  mkdirSync(out);
  writeFileSync(join(out, 'README.md'), 'Mine');
  await expect(debias({ name: 'other', out })).rejects.toThrow('README.md exists');
  expect(readFileSync(join(out, 'README.md'), 'utf8')).toBe('Mine');
  expect([paid(), (await debias({ out: `${options.out}/` })).stopped.reason]).toEqual([
    0,
    'max-calls',
  ]);
});
