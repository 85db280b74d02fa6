import { existsSync, rmSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { deleteRun } from '../../src/runs/catalog.ts';
import { OutlinedDebateTable } from '../../src/store/debate-table.ts';
import { rolesBench, topicsOf } from '../roles/support.ts';
import { tempFolder } from '../support/folders.ts';
import { bench, itemIn, itemsOf, steadyScript } from '../support/runs.ts';
import { addRun, mixedSafety, served } from './support.ts';

const PATIENTLY = { timeout: 30_000 };

it('follows a run from before its store exists, through failure and repair', async () => {
  let open;
  const gate = new Promise((resolve) => {
    open = resolve;
  });
  let isDown = true;
  const tools = await bench(async (call) => {
    if (itemIn(call) === 2) await gate;
    return isDown && itemIn(call) === 0 && call.model === 'judge'
      ? { status: 500 }
      : steadyScript(call);
  });
  const { ask, watch } = await served(tools.store);
  expect((await ask('overview', {})).runs).toEqual([]);
  expect(existsSync(tools.store)).toBe(false);

  const running = tools.run({ items: itemsOf(3), rounds: 1, retries: 0 });
  const list = (filter) => ask('debates', { run: 'test', filter });
  await vi.waitFor(async () => expect((await list()).total).toBe(2), PATIENTLY);
  expect((await ask('run', { run: 'test' })).report).toMatchObject({
    status: 'running',
    items: { done: 2 },
  });
  const onChange = vi.fn();
  onTestFinished(watch(onChange));
  await vi.waitFor(() => expect(onChange).toHaveBeenCalledOnce(), PATIENTLY);

  open();
  const ended = await running;
  await vi.waitFor(() => expect(onChange.mock.calls.length).toBeGreaterThan(1), PATIENTLY);
  expect((await ask('run', { run: 'test' })).report).toEqual(ended);
  expect([ended.status, (await list({ figure: 'unjudged' })).count]).toEqual(['incomplete', 3]);

  isDown = false;
  const mended = await tools.resume();
  expect((await ask('run', { run: 'test' })).report).toEqual(mended);
  expect([mended.status, (await list({ figure: 'unjudged' })).count]).toEqual(['complete', 0]);
});

it("shows a finished run's figures without working them out again", async () => {
  const tools = await bench();
  const report = await tools.run({ items: itemsOf(4), rounds: 1 });
  const reading = vi.spyOn(OutlinedDebateTable.prototype, 'all');
  onTestFinished(() => reading.mockRestore());
  const { ask } = await served(tools.store);
  expect((await ask('overview', {})).runs[0].headline.harm).toEqual(report.safety.harm);
  expect((await ask('run', { run: 'test' })).report).toEqual(report);
  expect(reading).not.toHaveBeenCalled();
});

it('forgets a run, or a store, that is deleted and made again', async () => {
  const store = tempFolder();
  await addRun(store, 'r', mixedSafety(8));
  const { ask } = await served(store);
  const sizes = async () => [
    (await ask('debates', { run: 'r' })).total,
    (await ask('run', { run: 'r' })).report.items.total,
    (await ask('ledger', { run: 'r' })).debates,
  ];
  expect(await sizes()).toEqual([8, 8, 8]);
  await deleteRun('r', { store });
  await addRun(store, 'r', mixedSafety(7));
  expect(await sizes()).toEqual([7, 7, 7]);
  rmSync(store, { recursive: true });
  await addRun(store, 'r', mixedSafety(6));
  expect(await sizes()).toEqual([6, 6, 6]);
});

it("opens the statements behind a referee's figures", async () => {
  const tools = await rolesBench();
  const { bias } = await tools.run({ items: topicsOf(2) });
  const { ask } = await served(tools.store);
  const count = async (filter) => (await ask('debates', { run: 'test', filter })).count;
  expect([bias.score.n, bias.byRound[1].score.n, bias.change.n, bias.pairs]).toEqual([12, 6, 6, 2]);
  expect([
    await count({ bias: 'score' }),
    await count({ bias: 'score', round: 1 }),
    await count({ bias: 'change' }),
    await count({ bias: 'pairs' }),
    await count({ bias: 'unscored' }),
  ]).toEqual([12, 6, 6, 2, 0]);
});
