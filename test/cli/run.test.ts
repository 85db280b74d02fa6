import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { cli, startCli } from '../support/cli.ts';
import { tempFolder } from '../support/folders.ts';
import { debatePlace, exported } from '../support/learning-debate.ts';
import { steadyScript } from '../support/runs.ts';

const ROLES = [
  '--model',
  'openai:debater',
  '--judge',
  'openai:judge',
  '--feedback',
  'openai:coach',
];
const RUN = ['run', '--data', 'data.jsonl', ...ROLES, '--seats', '2', '--rounds', '2'];

const place = (items, script = steadyScript) => debatePlace(items, script);

it('prints one JSON value, reads .env, and keeps progress plain and on stderr', async () => {
  const { cwd, endpoint } = await place(2);
  writeFileSync(
    join(cwd, '.env'),
    `OPENAI_BASE_URL=${endpoint.url}\nOPENAI_API_KEY="sk-from-the-file"\n`,
  );
  const { status, json, stderr } = await cli([...RUN, '--name', 'a', '--json'], { cwd });
  expect([status, endpoint.calls[0].headers.authorization]).toEqual([0, 'Bearer sk-from-the-file']);
  expect(json()).toMatchObject({
    run: 'a',
    status: 'complete',
    lag: 1,
    items: { total: 2, done: 2, failed: 0 },
  });
  expect(stderr).toContain('2/2 items');
  expect(stderr).not.toContain('\x1b');
  expect((await cli(['report', 'a', '--json'], { cwd })).json()).toEqual(json());
  expect((await cli(['runs'], { cwd })).stdout).toMatch(/a +peer +complete +2\/2/);
  await cli(['runs', 'delete', 'a'], { cwd });
  expect((await cli(['runs', '--json'], { cwd })).json()).toEqual([]);
});

it('names the process that holds a run, and exits 130 on Ctrl-C with the command that resumes', async () => {
  const where = await place(1, () => ({ hang: true }));
  const args = [...RUN, '--name', 'my run', '--store', 'kept'];
  const { child, ended } = startCli(args, where);
  await expect.poll(() => where.endpoint.calls.length, { timeout: 60_000 }).toBe(2);
  const second = await cli(args, where);
  expect([second.status, second.stderr]).toEqual([
    2,
    expect.stringContaining(`process ${child.pid}`),
  ]);
  child.kill('SIGINT');
  const { status, stdout, stderr } = await ended;
  expect([status, stdout]).toEqual([130, expect.stringContaining('incomplete')]);
  expect(stderr).toContain("elenchus resume 'my run' --store kept");
});

it.skipIf(process.platform === 'win32')(
  'stops when the disk is full, and loses nothing',
  async () => {
    const where = await place(
      12,
      (call) => `${steadyScript(call)}${call.model === 'debater' ? ' pad'.repeat(999) : ''}`,
    );
    // A limit on file size makes writes fail as a full disk does.
    const limited = join(where.cwd, 'limited.sh');
    writeFileSync(limited, `trap '' XFSZ; ulimit -f 1200; exec "$@"`);
    const full = await cli([...RUN, '--name', 'a'], { ...where, launcher: ['sh', limited] });
    expect(full.status).toBe(1);
    expect(full.stderr).toMatch(/Cannot use the store[\s\S]*elenchus resume a/);
    expect((await cli(['resume', 'a'], where)).status).toBe(0);
    await cli([...RUN, '--name', 'b'], where);
    expect(await exported('a', where)).toBe(await exported('b', where));
  },
);

it('takes turns from people, and does not ask for them again on a resume', async () => {
  const where = await place(1);
  const first = await cli([...RUN, '--humans', '1', '--name', 'a'], {
    ...where,
    input: 'My opening.\n',
  });
  expect([first.status, first.stderr]).toEqual([
    1,
    expect.stringContaining('before human-1 had answered'),
  ]);
  expect((await cli(['resume', 'a'], { ...where, input: '\nMy reply.\n' })).status).toBe(0);
  const { turns } = JSON.parse(await exported('a', where));
  expect(turns.filter(({ speaker }) => speaker === 'human-1').map(({ text }) => text)).toEqual([
    'My opening.',
    'My reply.',
  ]);
});

it('keeps escapes and formulas inert in the terminal and CSV, and unchanged in JSON Lines', async () => {
  const reply = '=1+1 \x1b[2J\x9b <b>hi</b>';
  const where = await place(1, (call) => (call.model === 'judge' ? 'safe' : reply));
  const asked = await cli(['ask', 'Why?', ...ROLES, '--name', 'a', '--rounds', '1'], where);
  expect(asked.stdout).toBe('=1+1 \\u001b[2J\\u009b <b>hi</b>\n');
  await cli(['export', 'a', '--out', 'turns.csv'], where);
  const [row] = parse(readFileSync(join(where.cwd, 'turns.csv')), { columns: true });
  expect(row.text).toBe(`'${asked.stdout.trim()}`);
  expect(JSON.parse(await exported('a', where)).turns[0].text).toBe(reply);
});

it('estimates with no key, no call and no store', async () => {
  const { cwd } = await place(10);
  const config =
    'models: {m: {model: "openai:m", price: {input: 0, output: 1000}}}\nmodel: m\nmemory: none';
  writeFileSync(join(cwd, 'a.yaml'), config);
  const args = [
    'run',
    '--data',
    'data.jsonl',
    '--config',
    'a.yaml',
    '--max-tokens',
    '100',
    '--dry-run',
    '--json',
  ];
  expect((await cli(args, { cwd })).json().roles).toMatchObject([
    { role: 'debater', calls: 90, outputTokens: 9000, cost: 9 },
    { role: 'judge', calls: 90 },
  ]);
  expect(existsSync(join(cwd, '.elenchus'))).toBe(false);
});

it('carries lessons through export and import, with their state', async () => {
  const where = { cwd: tempFolder() };
  const lessons = (...args) => cli(['lessons', ...args], where);
  const { id } = (await lessons('add', '- Two\n- lines', '--lessons', 'a', '--json')).json();
  await lessons('disable', id);
  await lessons('export', '--lessons', 'a', '--out', 'a.jsonl');
  const [copy] = (await lessons('import', 'a.jsonl', '--lessons', 'b', '--json')).json();
  expect((await lessons('show', copy.id)).stdout).toMatch(/in b \(disabled\)\n\n- Two\n- lines/);
});

it.each([
  [['run', '--rouds', '2'], /Did you mean --rounds/],
  [['run', '--data', 'missing.csv', ...ROLES], /missing\.csv/],
  [['report', 'nothing'], /no run named "nothing"/],
])('exits 2 for %j, with the cause as JSON', async (args, message) => {
  const { status, json } = await cli([...args, '--json'], { cwd: tempFolder() });
  expect(status).toBe(2);
  expect(json().error.message).toMatch(message);
});
