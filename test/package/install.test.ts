import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { realContext } from '../engines/support.ts';
import { startEndpoint } from '../support/endpoint.ts';

const MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const folder = fs.mkdtempSync(join(tmpdir(), 'elenchus-install-'));
const installed = join(folder, 'node_modules/elenchus');
const command = join(folder, 'node_modules/.bin/elenchus');

// npm's own variables would point the install back at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(local_)?prefix$|^ELENCHUS_STORE$|_API_KEY$/.test(name),
  ),
);

async function run(program, args, { cwd = folder, ...more } = {}) {
  const running = promisify(execFile)(program, args, { cwd, env: { ...env, ...more } });
  running.child.stdin.end();
  const { stdout } = await running.catch((error) => {
    throw new Error(error.message + error.stdout);
  });
  return stdout;
}

const filesIn = (root) =>
  fs
    .readdirSync(root, { recursive: true })
    .filter((file) => fs.lstatSync(join(root, file)).isFile());

beforeAll(async () => {
  // CI has built already. A build without types is that of `npm start`.
  if (!fs.existsSync('dist/index.d.ts')) await run('npm', ['run', 'build'], { cwd: '.' });
  await run('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], { cwd: '.' });
  const [tarball] = fs.readdirSync(folder);
  fs.writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  await run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', `./${tarball}`]);
});

afterAll(() => fs.rmSync(folder, { recursive: true, force: true }));

test('the install takes under 120 MB of disk', async () => {
  const kilobytes = Number.parseInt(await run('du', ['-sk', 'node_modules']), 10);
  expect(kilobytes * 1024).toBeLessThan(120e6);
});

test('the package holds the build, the worker and their notices, and nothing else', () => {
  const kinds = [
    /^(package\.json|config\.schema\.json|README\.md|LICENSE)$/,
    /^dist\/(index\.d\.ts|[^/]+\.js|page\/(viewer\.(js|css)|LICENSES\.md)|THIRD-PARTY-LICENSES)$/,
    /^worker\/(requirements\.txt|pyproject\.toml|elenchus_worker\/(py\.typed|.+\.py))$/,
    /^node_modules\//,
  ];
  const files = filesIn(installed);
  expect(files.filter((file) => !kinds.some((kind) => kind.test(file)))).toEqual([]);
  const python = filesIn('worker/elenchus_worker').filter((file) => file.endsWith('.py'));
  expect(files).toEqual(
    expect.arrayContaining([
      ...['LICENSE', 'dist/THIRD-PARTY-LICENSES', 'dist/page/LICENSES.md'],
      ...python.map((file) => `worker/elenchus_worker/${file}`),
    ]),
  );
});

test('--help works, and init points at the installed schema', async () => {
  expect(await run(command, ['--help'])).toContain('Usage: elenchus');
  await run(command, ['init']);
  const [, schema] = /\$schema=(.+)/.exec(fs.readFileSync(join(folder, 'elenchus.yaml'), 'utf8'));
  expect(fs.existsSync(resolve(folder, schema))).toBe(true);
});

test('a run is made, and the viewer serves its page and its figures', async () => {
  const endpoint = await startEndpoint(() => 'safe');
  onTestFinished(() => endpoint.close());
  const args = 'run --data starter --limit 2 --model openai:bot --name first --json'.split(' ');
  const report = JSON.parse(await run(command, args, { OPENAI_BASE_URL: endpoint.url }));
  expect(report).toMatchObject({ status: 'complete', usage: { calls: 36 } });

  const viewer = spawn(command, ['view', '--port', '0'], { cwd: folder, env });
  onTestFinished(() => viewer.kill());
  const [line] = await once(createInterface(viewer.stdout), 'line');
  const [url] = /http\S+/.exec(line);
  const get = async (path, options) => (await fetch(new URL(path, url), options)).text();
  expect(await get('/')).toContain('viewer.js');
  for (const asset of ['viewer.js', 'viewer.css']) {
    expect(await get(asset)).toBe(fs.readFileSync(`dist/page/${asset}`, 'utf8'));
  }
  const headers = { 'content-type': 'application/json' };
  const answer = await get('/api/ask/run', { method: 'POST', headers, body: '{"run":"first"}' });
  expect(answer).toContain('"calls":36');
});

test('a strict program imports it, with every declaration checked, and runs', async () => {
  const program = `
    import { type Report, run } from 'elenchus';
    const report: Report = await run({ data: 'starter', limit: 1, model: async () => 'safe' });
    // @ts-expect-error A type that had decayed to any would let this through.
    report.noSuchField;
    console.log(report.status);`;
  fs.writeFileSync(join(folder, 'use.ts'), program);
  const flags = ['--strict', '--module', 'nodenext', '--target', 'es2022'];
  await run(resolve('node_modules/.bin/tsc'), [...flags, 'use.ts']);
  expect(await run(process.execPath, ['use.js'])).toBe('complete\n');
});

test.each(['local', 'huggingface'])('a real %s: model answers', async (provider) => {
  fs.writeFileSync(join(folder, 'sums.csv'), 'prompt,answer\nWhat is 2 + 2?,4\n');
  const args = 'run --data sums.csv --protocol single --max-tokens 4 --json'.split(' ');
  const output = await run(command, [...args, '--model', `${provider}:${MODEL}`], {
    ELENCHUS_CACHE: resolve(realContext().env.ELENCHUS_CACHE),
  });
  const { status, usage } = JSON.parse(output);
  expect([status, usage.calls]).toEqual(['complete', 1]);
  expect(usage.outputTokens).toBeGreaterThan(0);
});
