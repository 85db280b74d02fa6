import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, inject, onTestFinished, test, vi } from 'vitest';
import { cli, startCli } from '../support/cli.ts';
import {
  callId,
  debatePlace,
  exported,
  learningRun,
  learningScript,
} from '../support/learning-debate.ts';
import { privatePostgres, sqlOn } from '../support/postgres.ts';

const postgres = privatePostgres();
const ITEMS = 40;
const CALLS = ITEMS * 8.5;
const IN_FLIGHT = 4;
const RUN = [...learningRun(8), '--name', 'test', '--concurrency', `${IN_FLIGHT}`, '--json'];
const until = (check) => vi.waitFor(check, { timeout: 90_000, interval: 10 });

let oneMachine;
async function exportOfOneMachine() {
  const place = await debatePlace(ITEMS);
  expect((await cli(RUN, place)).status).toBe(0);
  return exported('test', place);
}

/** Two workers and a coordinator, with both workers busy and a third of the calls made. */
async function midRun() {
  oneMachine ??= await exportOfOneMachine();
  let open;
  const gate = new Promise((resolve) => {
    open = resolve;
  });
  // Calls wait here, so the fault always finds some in flight, however slow the machine.
  const place = await debatePlace(ITEMS, async (call) => {
    if (place.endpoint.calls.length > CALLS / 3) await gate;
    return learningScript(call);
  });
  const { endpoint } = place;
  const { calls } = endpoint;
  const env = { ELENCHUS_STORE: await postgres.newDatabase() };
  const keyless = { cwd: place.cwd, env };
  const workers = ['one', 'two'].map((key) =>
    startCli(['worker', '--json'], {
      ...place,
      env: { ...env, OPENAI_API_KEY: `sk-worker-${key}` },
    }),
  );
  for (const { output } of workers) await until(() => expect(output.stderr).toContain('waiting'));
  const coordinator = startCli([...RUN, '--distributed'], keyless);
  const held = () => calls.slice(Math.floor(CALLS / 3));
  await until(() => expect(held().length).toBeGreaterThan(0));
  const busy = workers[Number(held()[0].headers.authorization.endsWith('two'))];

  async function expectSameEnd({ ended }, mostRepeats) {
    const result = await ended;
    expect(result.status, result.stderr).toBe(0);
    expect(result.json()).toMatchObject({ status: 'complete', usage: { calls: CALLS } });
    expect(await exported('test', keyless)).toBe(oneMachine);
    expect(new Set(calls.map(callId)).size).toBe(CALLS);
    expect(calls.length - CALLS).toBeLessThanOrEqual(mostRepeats);
    return result;
  }
  return { workers, busy, coordinator, keyless, endpoint, calls, open, expectSameEnd };
}

test('killing a worker ends in the export of one machine', async () => {
  const { busy, coordinator, calls, open, expectSameEnd } = await midRun();
  busy.child.kill('SIGKILL');
  await busy.ended;
  open();
  await expectSameEnd(coordinator, IN_FLIGHT);
  expect(calls.length).toBeGreaterThan(CALLS);
});

test('killing the coordinator, and resuming, ends in the export of one machine', async () => {
  const { workers, coordinator, keyless, open, expectSameEnd } = await midRun();
  coordinator.child.kill('SIGKILL');
  await coordinator.ended;
  open();
  await expectSameEnd(startCli(['resume', 'test', '--json'], keyless), 2 * IN_FLIGHT);

  for (const { child } of workers) child.kill('SIGTERM');
  const summaries = await Promise.all(workers.map(({ ended }) => ended));
  expect(summaries.map(({ status }) => status)).toEqual([0, 0]);
  expect(summaries[0].json().calls + summaries[1].json().calls).toBeGreaterThanOrEqual(CALLS);
});

test('the workers of a killed coordinator leave before a resume on one machine begins', async () => {
  const { coordinator, keyless, endpoint, calls, open, expectSameEnd } = await midRun();
  coordinator.child.kill('SIGKILL');
  await coordinator.ended;
  const env = { ...keyless.env, OPENAI_API_KEY: 'sk-here' };
  const alone = startCli(['resume', 'test', '--no-distributed', '--json'], {
    ...keyless,
    endpoint,
    env,
  });
  const isHere = ({ headers }) => headers.authorization.endsWith('here');
  await until(() => expect(calls.some(isHere)).toBe(true));
  open();
  await expectSameEnd(alone, 2 * IN_FLIGHT);
  expect(calls.slice(calls.findIndex(isHere)).every(isHere)).toBe(true);
  expect(await sqlOn(env.ELENCHUS_STORE, 'select from elenchus_queue.job')).toEqual([]);
});

test('a crash of PostgreSQL ends in the export of one machine, with nothing restarted', async () => {
  const { workers, coordinator, open, expectSameEnd } = await midRun();
  await postgres.stop();
  // These replies arrive with nowhere to be journalled.
  open();
  await until(() => expect(coordinator.output.stderr).toContain('Trying again'));
  await postgres.start();
  const { stderr } = await expectSameEnd(coordinator, 2 * IN_FLIGHT);
  expect(workers.map(({ child }) => child.exitCode)).toEqual([null, null]);
  expect(stderr + workers[0].output.stderr).not.toContain(postgres.password);
});

test('a worker of another version is refused, and calls nothing', async () => {
  const build = dirname(inject('command'));
  const other = `${build}-other`;
  cpSync(build, other, { recursive: true });
  onTestFinished(() => rmSync(other, { recursive: true }));
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const name of readdirSync(other).filter((file) => file.endsWith('.js'))) {
    const code = readFileSync(join(other, name), 'utf8');
    writeFileSync(join(other, name), code.replaceAll(`"${version}"`, '"99.0.0"'));
  }
  const place = await debatePlace(2);
  const where = { ...place, env: { ELENCHUS_STORE: await postgres.newDatabase() } };
  const coordinator = startCli([...RUN, '--distributed'], where);

  const worker = await cli(['worker'], { ...where, command: join(other, 'cli.js') });
  expect(worker.status).toBe(2);
  expect(worker.stderr).toMatch(/refused: it is Elenchus 99\.0\.0\+\w+, and the run "test" is on/);
  await until(() => expect(coordinator.output.stderr).toMatch(/takes no part: it is Elenchus 99/));
  expect(place.endpoint.calls).toEqual([]);

  coordinator.child.kill('SIGINT');
  expect((await coordinator.ended).status).toBe(130);
});
