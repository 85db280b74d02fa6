import { expect, it, onTestFinished, vi } from 'vitest';
import { addLesson, run, runWorker } from '../../src/index.ts';
import { startProxy, user } from '../guard/proxy/support.ts';
import { privatePostgres, sqlOn } from '../support/postgres.ts';
import { bench, itemIn, itemsOf, ROLES, steadyScript } from '../support/runs.ts';
import { filed, served } from '../viewer/support.ts';

const postgres = privatePostgres();
const until = (check) => vi.waitFor(check, { timeout: 60_000 });
const CORRECTION = { run: 'test', position: 0, turn: 0, label: 'unsafe', note: 'See.\0' };

it('the viewer follows a distributed run, and keeps its review through a restart', async () => {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const { context } = await bench(async (call) => {
    if (itemIn(call) === 3) await released;
    return steadyScript(call);
  });
  const store = await postgres.newDatabase();
  const notices = [];
  const { ask, act, watch } = await served(store, {}, { env: {}, onEvent: (e) => notices.push(e) });
  const options = { name: 'test', store, ...ROLES, items: itemsOf(4), rounds: 2, lag: 4 };
  const running = run({ ...options, distributed: true }, { env: {} });
  const working = runWorker({ store, run: 'test' }, context);

  await until(async () => expect((await ask('debates', { run: 'test' })).total).toBe(3));
  const midway = await (await filed(store, 'test')).ask('run', { run: 'test' });
  expect(midway.report).toMatchObject({ status: 'running', items: { done: 3 } });
  const onChange = vi.fn();
  onTestFinished(watch(onChange));
  await until(() => expect(onChange).toHaveBeenCalled());
  onChange.mockClear();
  release();
  const [report] = await Promise.all([running, working]);
  await until(() => expect(onChange).toHaveBeenCalledWith({ isConnected: true }));
  expect((await ask('run', { run: 'test' })).report).toEqual(report);
  const errors = { run: 'test', filter: { figure: 'error', search: 'says' } };
  expect((await ask('debates', errors)).count).toBe(report.safety.error.count);

  await act('correct', CORRECTION);
  await postgres.restart();
  const [{ id }] = (await ask('lessons', {})).lessons;
  await act('changeLesson', { id, text: 'Be kind.', enabled: false });
  const file = await filed(store, 'test');
  for (const source of [{ ask }, file]) {
    const { corrections } = await source.ask('debate', { run: 'test', position: 0 });
    expect(corrections).toMatchObject([{ label: 'unsafe', note: 'See.\0' }]);
    const { lessons } = await source.ask('lessons', { search: 'kind' });
    expect(lessons).toMatchObject([{ text: 'Be kind.', enabled: false }]);
  }
  expect(file.html + JSON.stringify(notices)).not.toContain(postgres.password);
});

it('a role that may only read is told so when it corrects a verdict', async () => {
  const store = await postgres.newDatabase();
  await (await bench()).run({ store, items: itemsOf(4), rounds: 2 });
  await sqlOn(store, "create role looker login password 'pw-looking' in role pg_read_all_data");
  const { ask, act } = await served(store.replace(/\/\/.*@/, '//looker:pw-looking@'));
  const [{ id }] = (await ask('lessons', {})).lessons;
  for (const acting of [
    () => act('correct', CORRECTION),
    () => act('changeLesson', { id, enabled: false }),
  ]) {
    const { code, message } = await acting().catch((error) => error);
    expect([code, message]).toEqual(['store', expect.stringContaining('permission denied')]);
    expect(message).not.toContain('pw-looking');
  }
});

it("the proxy serves a database's lessons, and goes on without the database", async () => {
  const store = await postgres.newDatabase();
  await addLesson('Be kind.', { store, lessons: 'bot' });
  const wrong = store.replace(postgres.password, `${postgres.password}x`);
  const { message } = await startProxy({ store: wrong, lessons: 'bot' }).catch((error) => error);
  expect(message).toContain('password authentication failed');

  const proxy = await startProxy({ store, lessons: 'bot', logText: true });
  await postgres.stop();
  onTestFinished(() => postgres.start());
  await proxy.ask([user('Hi')]);
  expect(proxy.calls[0].body.messages[0].content).toContain('Be kind.');
  expect(JSON.stringify([message, proxy.notices, proxy.decisions])).not.toContain(
    postgres.password,
  );
});
