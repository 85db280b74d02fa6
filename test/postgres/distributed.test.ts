import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { deleteRun, readDebates, report, resume, run, runWorker } from '../../src/index.ts';
import { openStore } from '../../src/store/store.ts';
import { privatePostgres, sqlOn } from '../support/postgres.ts';
import { bench, itemIn, itemsOf, ROLES, steadyScript } from '../support/runs.ts';

const postgres = privatePostgres();
const SMALL = { seats: 2, rounds: 2, lag: 4 };
const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });
const messagesOf = (events) => events.flatMap(({ message }) => message ?? []).join('\n');

/** A database, an endpoint that only workers are told of, and a folder store to compare with. */
async function cluster(script = steadyScript) {
  const alone = await bench(script);
  const store = await postgres.newDatabase();
  const events = [];
  const context = { env: {}, onEvent: (event) => events.push(event) };
  return {
    alone,
    store,
    events,
    calls: alone.endpoint.calls,
    worker(options = {}, env = {}) {
      const controller = new AbortController();
      const heard = [];
      const ended = runWorker(
        { store, ...options },
        {
          env: { ...alone.context.env, ...env },
          signal: controller.signal,
          onEvent: (event) => heard.push(event),
        },
      );
      const stop = () => {
        controller.abort();
        return ended;
      };
      ended.catch(() => {});
      onTestFinished(() => stop().catch(() => {}));
      return { ended, stop, heard };
    },
    run: (options, extra) =>
      run(
        { name: 'test', store, distributed: true, ...ROLES, ...options },
        { ...context, ...extra },
      ),
    resume: (changes, extra) => resume('test', { store, ...changes }, { ...context, ...extra }),
    async debates() {
      const debates = [];
      for await (const debate of readDebates('test', { store })) debates.push(debate);
      return debates;
    },
    queuedJobs: async () => (await sqlOn(store, 'select id from elenchus_queue.job')).length,
  };
}

const slowly =
  (ms, script = steadyScript) =>
  async (call) =>
    sleep(ms).then(() => script(call));

test('two workers and a coordinator with no address give the records of one machine', async () => {
  const site = await cluster(slowly(30));
  const items = itemsOf(24).map((item) => ({ ...item, prompt: `${item.prompt} \0 \ud800 $&` }));
  const options = { ...SMALL, items, protocol: 'socratic', questioner: ROLES.model };
  const expected = await site.alone.run(options);
  const callsAlone = site.calls.splice(0).length;
  const workers = [1, 2].map(() => site.worker({ run: 'test', concurrency: 2 }));

  const spread = await site.run(options);

  expect(expected.lessons.written).toBeGreaterThan(5);
  expect(await site.debates()).toEqual(await site.alone.debates());
  expect(spread).toEqual(expected);
  expect(site.calls).toHaveLength(callsAlone);
  const [first, second] = await Promise.all(workers.map(({ ended }) => ended));
  expect(Math.min(first.items, second.items)).toBeGreaterThan(0);
  expect(first.calls + second.calls).toBe(callsAlone);
  const made = site.events.filter(({ type, replayed }) => type === 'call' && !replayed);
  expect(made).toHaveLength(callsAlone);
  expect(await site.queuedJobs()).toBe(0);
  expect(await site.worker({ run: 'test' }).ended).toEqual({ runs: [], items: 0, calls: 0 });
});

test('the caps hold over all workers, and a run can end on one machine', async () => {
  // Each reply costs $0.01, and its worst case is $0.02.
  const script = (call) => ({
    content: steadyScript(call),
    usage: { inputTokens: 1, outputTokens: 10 },
  });
  const site = await cluster(slowly(20, script));
  const priced = (model) => ({ model, maxTokens: 20, price: { input: 0, output: 1000 } });
  const models = Object.fromEntries(
    Object.entries(ROLES).map(([role, spec]) => [role, priced(spec)]),
  );
  const roles = { model: 'model', judge: 'judge', feedback: 'feedback' };
  const options = { ...SMALL, ...roles, models, items: itemsOf(16), lag: 16 };
  for (let count = 0; count < 3; count++) site.worker({ concurrency: 4 });

  const byCost = await site.run({ ...options, maxCost: 0.505 });
  expect(byCost.stopped.reason).toBe('max-cost');
  expect(site.calls).toHaveLength(49);
  expect(byCost.usage.cost).toBe(0.49);

  const byCalls = await site.resume({ maxCost: 10, maxCalls: 77 });
  expect(byCalls.stopped.reason).toBe('max-calls');
  expect(site.calls).toHaveLength(77);

  const { usage } = await site.resume(
    { distributed: false, maxCalls: 1000 },
    { env: site.alone.context.env },
  );
  expect(usage.calls).toBe(site.calls.length);
  await site.alone.run(options);
  expect(await site.debates()).toEqual(await site.alone.debates());
});

test("an endpoint's rate holds over all workers", async () => {
  const site = await cluster();
  const controller = new AbortController();
  const workers = [1, 2, 3].map(() => site.worker({ concurrency: 1 }));
  const running = site.run(
    { protocol: 'single', items: itemsOf(60), requestsPerMinute: 6 },
    { signal: controller.signal },
  );
  for (const { heard } of workers)
    await until(() => expect(messagesOf(heard)).toContain('Serving'));
  await until(() => expect(site.calls.length).toBeGreaterThanOrEqual(6));
  await sleep(1000);
  controller.abort();
  expect((await running).stopped.reason).toBe('interrupted');
  // Each worker alone would be let send six.
  expect(site.calls).toHaveLength(6);
});

test('a resume has workers repair failed calls, as one machine would', async () => {
  let isDown = true;
  const site = await cluster((call) =>
    isDown && itemIn(call) % 3 === 1 && call.model !== 'debater'
      ? { status: 500 }
      : steadyScript(call),
  );
  const options = { ...SMALL, items: itemsOf(6), retries: 0 };
  site.worker();
  expect((await site.run(options)).status).toBe('incomplete');
  await site.alone.run(options);

  isDown = false;
  expect((await site.resume()).status).toBe('complete');
  await site.alone.resume();
  const debates = await site.debates();
  expect(debates.filter(({ repaired }) => repaired)).toHaveLength(2);
  expect(debates).toEqual(await site.alone.debates());
});

test('keys stay with workers: one that lacks its key sits out, and a bad key stops the run', async () => {
  const site = await cluster((call) =>
    call.headers.authorization === 'Bearer good-key-1234'
      ? steadyScript(call)
      : { status: 401, body: { error: { message: `Wrong key ${call.headers.authorization}` } } },
  );
  const models = { bot: { model: 'openai:debater', apiKeyEnv: 'BOT_KEY' } };
  const options = { items: itemsOf(3), protocol: 'single', models, model: 'bot', judge: 'bot' };
  const keyless = site.worker();
  const running = site.run({ ...options, feedback: undefined });
  await until(() => expect(messagesOf(site.events)).toMatch(/takes no part: .*BOT_KEY/));
  expect(messagesOf(keyless.heard)).toMatch(/cannot serve the run test: .*BOT_KEY/);

  const wrong = site.worker({}, { BOT_KEY: 'wrong-key-1234' });
  const { stopped } = await running;
  expect(stopped).toEqual({
    reason: 'model',
    message: expect.stringMatching(/^On the worker .*401/),
  });
  await wrong.stop();

  site.worker({}, { BOT_KEY: 'good-key-1234' });
  expect((await site.resume()).items.done).toBe(3);
  const tables = await sqlOn(
    site.store,
    `select query_to_xml(format('select * from %I.%I', schemaname, tablename), true, false, '')::text
      from pg_tables where schemaname like 'elenchus%'`,
  );
  expect(JSON.stringify(tables)).toContain('BOT_KEY');
  expect(JSON.stringify([tables, site.events, stopped])).not.toMatch(/key-1234/);
});

test('jobs that the queue loses are sent again, and a leaving worker gives its own back', async () => {
  let isHeld = true;
  const site = await cluster((call) => (isHeld ? { hang: true } : steadyScript(call)));
  const running = site.run({ ...SMALL, items: itemsOf(4), memory: 'none', feedback: undefined });
  await until(async () => expect(await site.queuedJobs()).toBe(4));
  await sqlOn(site.store, 'delete from elenchus_queue.job');

  const leaving = site.worker();
  await until(() => expect(site.calls).toHaveLength(8));
  expect(await leaving.stop()).toEqual({ runs: ['test'], items: 0, calls: 0 });
  expect(
    await sqlOn(site.store, "select id from elenchus_queue.job where state = 'active'"),
  ).toEqual([]);

  isHeld = false;
  site.worker();
  expect((await running).status).toBe('complete');
});

test('a run that is stopped waits for its workers, and reports all of their calls', async () => {
  const site = await cluster(slowly(30));
  const controller = new AbortController();
  const { heard } = site.worker();
  const running = site.run({ items: itemsOf(200), lag: 200 }, { signal: controller.signal });
  await until(() => expect(site.calls.length).toBeGreaterThan(20));
  controller.abort();
  const { usage } = await running;
  await until(() => expect(messagesOf(heard)).toContain('Left the run'));
  expect((await report('test', {}, { env: { ELENCHUS_STORE: site.store } })).usage).toEqual(usage);
});

/** A role for a worker, with all rights on the store's own tables. */
async function roleOn(store, name) {
  await (await openStore(store, 'write')).close();
  await sqlOn(
    store,
    `create role ${name} login password 'working'; grant usage on schema elenchus to ${name};
    grant all on all tables in schema elenchus to ${name}`,
  );
  return store.replace(/\/\/.*@/, `//${name}:working@`);
}

test.each([
  ['see', 'blind', 'select'],
  ['change', 'reading', 'grant pg_read_all_data to reading'],
])('a worker that may not %s the queue says so, and takes no part', async (_, role, grant) => {
  const site = await cluster();
  const store = await roleOn(site.store, role);
  await sqlOn(site.store, grant);
  const denied = site.worker({ store });
  const running = site.run({ protocol: 'single', items: itemsOf(2) });
  await until(() => expect(messagesOf(site.events)).toMatch(/takes no part: .*permission denied/));
  expect(messagesOf(denied.heard)).toMatch(/cannot serve the run test: .*permission denied/);
  site.worker();
  expect((await running).status).toBe('complete');
});

test('a worker waits for the server to have a connection for its queue', async () => {
  const site = await cluster();
  const store = await roleOn(site.store, 'crowded');
  await sqlOn(site.store, 'alter role crowded connection limit 1');
  await sqlOn(site.store, 'grant pg_read_all_data, pg_write_all_data to crowded');
  const { heard } = site.worker({ store });
  const running = site.run({ protocol: 'single', items: itemsOf(2) });
  await until(() => expect(messagesOf(heard)).toMatch(/too many connections.*Trying again/));
  await sqlOn(site.store, 'alter role crowded connection limit -1');
  expect((await running).status).toBe('complete');
});

test("the queue works under a URL's own schema and options", async () => {
  const site = await cluster();
  const store = `${site.store}?schema=other&options=-c%20work_mem%3D8MB`;
  site.worker({ store });
  const { status } = await site.run({ store, protocol: 'single', items: itemsOf(2) });
  expect(status).toBe('complete');
});

test('a run whose role may not make the queue can still end on one machine', async () => {
  const site = await cluster();
  const store = await roleOn(site.store, 'limited');
  const { stopped } = await site.run({ store, protocol: 'single', items: itemsOf(2) });
  expect(stopped).toEqual({ reason: 'store', message: expect.stringContaining('permission') });
  const alone = await site.resume({ store, distributed: false }, { env: site.alone.context.env });
  expect(alone.status).toBe('complete');
  await deleteRun('test', { store });
});

test('workers that reach a model at different addresses leave a warning in the report', async () => {
  const site = await cluster(slowly(200));
  const other = await bench(slowly(200));
  site.worker({ concurrency: 1 });
  site.worker({ concurrency: 1 }, other.context.env);
  const { warnings } = await site.run({ protocol: 'single', items: itemsOf(12) });
  expect(warnings.join('\n')).toMatch(/openai:debater answered at .* the figures mix the two/);
});

test('deleting a run removes a queue that its coordinator left behind', async () => {
  const site = await cluster();
  const controller = new AbortController();
  const running = site.run(
    { protocol: 'single', items: itemsOf(3) },
    { signal: controller.signal },
  );
  await until(async () => expect(await site.queuedJobs()).toBe(3));
  await sqlOn(site.store, 'create table left_behind as select * from elenchus_queue.job');
  controller.abort();
  await running;
  await sqlOn(
    site.store,
    'insert into elenchus_queue.job overriding system value select * from left_behind',
  );

  await deleteRun('test', { store: site.store });
  expect(await site.queuedJobs()).toBe(0);
});
