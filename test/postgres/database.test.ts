import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, it, vi } from 'vitest';
import { storeAdapters } from '../../src/runs/adapter-records.ts';
import { report } from '../../src/runs/report.ts';
import { doctor } from '../../src/workflows/setup/doctor.ts';
import { countUp, opened, teaching } from '../store/tables.suite.ts';
import { cli, startCli } from '../support/cli.ts';
import { startEndpoint } from '../support/endpoint.ts';
import { tempFolder } from '../support/folders.ts';
import { privatePostgres, sqlOn } from '../support/postgres.ts';
import { bench, itemsOf, steadyScript } from '../support/runs.ts';
import { filed, served } from '../viewer/support.ts';

const postgres = privatePostgres();
const PATIENTLY = { timeout: 60_000 };
const DATA = { 'items.json': JSON.stringify(itemsOf(3)) };
const RUN =
  'run --name r --data items.json --model openai:debater --judge openai:judge --memory none'.split(
    ' ',
  );

const times = (count, work) =>
  Promise.all(Array.from({ length: count }, (_, index) => work(index)));
const storeCheck = async (store) =>
  (await doctor({ store }, { env: {} })).checks.find(({ name }) => name === 'store');

it('is made once by many who open it together, who then take turns', async () => {
  const url = await postgres.newDatabase();
  const stores = await times(4, () => opened(url));
  const each = (count, work) => times(count, (index) => work(stores[index % 4], index));
  const counts = await each(200, ({ shared }) => shared.update('count', countUp));
  expect(new Set(counts).size).toBe(200);
  await each(40, (store, index) =>
    store.transaction(async ({ lessons }) => {
      await lessons.teach('m', teaching(`Lesson ${index}.`));
      await lessons.teach('m', teaching('Be kind.', `q${index}`));
    }),
  );
  const orders = await sqlOn(url, 'select distinct taught_order from elenchus.lessons');
  expect([orders.length, (await stores[0].lessons.list()).at(-1).sources.length]).toEqual([41, 40]);
});

it('does any amount of work at once on five connections', async () => {
  const url = await postgres.newDatabase();
  const store = await opened(url);
  await store.locks.acquire('r');
  const held = await times(30, async (index) => {
    await store.transaction(({ documents }) => documents.put('kind', `${index}`, 1));
    await store.shared.update(`${index}`, countUp);
    return store.snapshot(({ locks }) => locks.isHeld('r'));
  });
  expect(held).toEqual(Array(30).fill(true));
  const ours =
    "select from pg_stat_activity where datname = current_database() and application_name ^@ 'elenchus'";
  expect((await sqlOn(url, ours)).length).toBe(5);
});

it("leaves other programs' tables alone, and keeps stores of two schemas apart", async () => {
  const url = await postgres.newDatabase();
  await sqlOn(url, "create table runs as select 'theirs' as name");
  const [one, other] = [await opened(url), await opened(`${url}?schema=other`)];
  await one.runs.create('ours', {}, []);
  await one.locks.acquire('ours');
  expect([await other.runs.names(), await other.locks.isHeld('ours')]).toEqual([[], false]);
  await expect(opened(`${url}?schema=public`)).rejects.toThrow('"public" holds other tables');
  expect(await sqlOn(url, 'select * from public.runs')).toEqual([{ name: 'theirs' }]);
});

it('refuses a database that is not UTF-8, and a store of a later format', async () => {
  const latin = await postgres.newDatabase("template template0 encoding 'LATIN1'");
  await expect(opened(latin)).rejects.toThrow('encoding is LATIN1');
  const url = await postgres.newDatabase();
  await opened(url);
  await sqlOn(url, 'update elenchus.store_format set version = version + 1');
  await expect(opened(url, 'read')).rejects.toThrow('Upgrade Elenchus');
});

it('lets a role that may only read see runs, and start none', async () => {
  const url = await postgres.newDatabase();
  const reader = url.replace(/\/\/.*@/, '//reader:looking@');
  await sqlOn(url, "create role reader login password 'looking'");
  await expect(opened(reader)).rejects.toThrow('may not create the schema');
  const tools = await bench();
  const options = { items: itemsOf(2), rounds: 1 };
  const written = await tools.run({ ...options, store: url });
  await expect(report('test', { store: reader })).rejects.toThrow('permission denied for schema');

  await sqlOn(url, 'grant pg_read_all_data to reader; delete from elenchus.outlines');
  expect(await report('test', { store: reader })).toEqual(written);
  const { ask } = await served(reader);
  expect((await ask('debates', { run: 'test', filter: {} })).total).toBe(2);
  const spent = tools.endpoint.calls.length;
  await expect(tools.run({ ...options, name: 'other', store: reader })).rejects.toMatchObject({
    code: 'usage',
    message: expect.stringContaining('may not write'),
  });
  expect(tools.endpoint.calls).toHaveLength(spent);
  expect([(await storeCheck(url)).status, (await storeCheck(reader)).status]).toEqual([
    'ok',
    'failed',
  ]);
});

it('the viewer follows a store that is made and dropped, and shows no password', async () => {
  const url = await postgres.newDatabase();
  const { ask } = await served(url);
  const overview = () => ask('overview', {});
  expect(await storeCheck(url)).toMatchObject({ detail: `${(await overview()).store}: 0 runs` });
  expect((await overview()).store).toBe(url.replace(`:${postgres.password}`, ''));
  expect(await sqlOn(url, "select from pg_namespace where nspname = 'elenchus'")).toEqual([]);
  await (await bench()).run({ store: url, items: itemsOf(1), rounds: 1 });
  expect((await overview()).runs).toHaveLength(1);
  expect((await filed(url, 'test')).html).not.toContain(postgres.password);
  await sqlOn(url, 'drop schema elenchus cascade');
  expect((await overview()).runs).toEqual([]);
});

it('names what is wrong with an address, and never its password', async () => {
  const url = await postgres.newDatabase();
  const { password, port } = postgres;
  const closed = await startEndpoint(() => '');
  await closed.close();
  const wrong = [
    [url.replace(password, `${password}x`), 'password authentication failed'],
    [url.replace(`:${password}`, ''), 'asks for a password'],
    [`${url}x?password=${password}`, 'does not exist'],
    [url.replace(`:${port}`, `:${new URL(closed.url).port}`), 'that the server is running'],
    [url.replace(password, `1/${password}`), 'cannot be read'],
    [url.replace(password, `${password}#`), 'cannot be read'],
    [url.replace('postgres:', 'postgress:'), 'begins with postgres://'],
    [url.replace('//', '/'), 'begins with postgres://'],
    [url.replace('postgres://', ''), 'begins with postgres://'],
    ['host=127.0.0.1 dbname=elenchus', 'begins with postgres://'],
    [`${url}?schema=A-b`, 'small letters'],
  ];
  for (const [location, cause] of wrong) {
    const error = await opened(location).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'usage', message: expect.stringContaining(cause) });
    expect(error.message).not.toContain(password);
  }
  const cwd = tempFolder();
  const ended = await cli(['runs', '--json', '--store', wrong[0][0]], { cwd });
  expect([ended.status, ended.json().error.code, readdirSync(cwd)]).toEqual([2, 'usage', []]);
});

it('the command takes the URL from a config or the environment, and Ctrl-C ends its wait', async () => {
  const url = await postgres.newDatabase();
  const bare = url.replace(`:${postgres.password}`, '');
  const cwd = tempFolder({
    ...DATA,
    'run.yaml': `store: ${url.replace('postgres:', 'postgresql:')}`,
  });
  let calls = 0;
  let stopping;
  const endpoint = await startEndpoint(async (call) => {
    if (++calls === 10) stopping = postgres.stop();
    await stopping;
    return steadyScript(call);
  });
  const { child, output, ended } = startCli([...RUN, '--config', 'run.yaml'], { cwd, endpoint });
  await vi.waitFor(() => expect(output.stderr).toContain('Trying again for 60 s'), PATIENTLY);
  child.kill('SIGINT');
  const interrupted = await ended.finally(() => stopping.then(postgres.start));
  expect([interrupted.status, interrupted.stderr.includes('Gave up after 6')]).toEqual([
    130,
    false,
  ]);

  const capped = await cli(['resume', 'r', '--store', url, '--max-calls', '20', '--json'], {
    cwd,
    endpoint,
  });
  expect(capped.stderr).toContain(`elenchus resume r --store ${bare}`);
  const env = { ELENCHUS_STORE: bare, PGPASSWORD: postgres.password };
  const resumed = await cli(['resume', 'r', '--max-calls', '999', '--json'], {
    cwd,
    endpoint,
    env,
  });
  expect([resumed.status, resumed.json().items.done]).toEqual([0, 3]);
  expect(JSON.stringify([interrupted, capped, resumed])).not.toContain(postgres.password);
  expect(readdirSync(cwd).sort()).toEqual(['items.json', 'run.yaml']);
});

it("frees a killed process's lock", async () => {
  const url = await postgres.newDatabase();
  const endpoint = await startEndpoint(() => ({ hang: true }));
  const { child, ended } = startCli([...RUN, '--store', url], { cwd: tempFolder(DATA), endpoint });
  await vi.waitFor(() => expect(endpoint.calls).not.toEqual([]), PATIENTLY);
  const { locks } = await opened(url);
  await expect(locks.acquire('r')).rejects.toThrow(`in use by process ${child.pid} on`);
  child.kill('SIGKILL');
  await ended;
  await vi.waitFor(() => locks.acquire('r'), PATIENTLY);
});

it('keeps adapters in the working folder, and makes no path of its URL', async () => {
  expect(storeAdapters(await postgres.newDatabase())).toBe(resolve('.elenchus/adapters'));
});
