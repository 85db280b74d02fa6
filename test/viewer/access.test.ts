import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openSource } from '../../src/viewer/client/open-source.ts';
import { QUESTIONS, REQUESTS } from '../../src/viewer/server/requests.ts';
import { tempFolder } from '../support/folders.ts';
import { addRun, filed, mixedSafety, served } from './support.ts';

const CORRECTION = JSON.stringify({ run: 'r', position: 0, turn: 0, label: 'unsafe' });

/** Unlike fetch, it sends any header that a browser might. */
const send = ({ base }, path, headers = {}, body = '{}') =>
  new Promise((resolve, reject) => {
    const isApi = path.startsWith('api/');
    const options = {
      method: isApi ? 'POST' : 'GET',
      headers: { 'content-type': 'application/json', ...headers },
    };
    request(base + path, options, async (response) =>
      resolve({
        status: response.statusCode,
        headers: response.headers,
        body: await text(response),
      }),
    )
      .on('error', reject)
      .end(isApi ? body : undefined);
  });

async function setting(options = {}) {
  const store = tempFolder();
  await addRun(store, 'r', mixedSafety(6));
  return served(store, options);
}

it('serves the routes that it always has', async () => {
  const source = await setting();
  const statusesOf = (paths, body) =>
    Promise.all(paths.map(async (path) => (await send(source, path, {}, body)).status));
  expect(await statusesOf(['', 'viewer.js', 'viewer.css', 'api/pulse', 'other'])).toEqual([
    200, 200, 200, 200, 404,
  ]);
  const fieldsOf = (schemas) =>
    Object.entries(schemas).map(([name, { shape }]) => [name, ...Object.keys(shape)].join(' '));
  expect(fieldsOf(QUESTIONS)).toEqual([
    'overview',
    'run run',
    'debates run filter offset limit',
    'debate run position item filter',
    'ledger run',
    'policies run weight',
    'compare before after',
    'harden name',
    'debias name',
    'training name',
    'lessons run memory search offset limit',
    'guards',
  ]);
  expect(fieldsOf(REQUESTS)).toEqual([
    'correct run position turn label note',
    'changeLesson id enabled text',
    'tryGuard guard prompt',
  ]);
});

it('lets no other site read or write', async () => {
  const source = await setting();
  for (const [headers, status] of [
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ origin: 'http://127.0.0.1:1' }, 403],
    [{ 'sec-fetch-site': 'same-site' }, 403],
    [{ 'sec-fetch-site': 'cross-site' }, 403],
    [{ host: 'rebound.example', origin: 'http://rebound.example' }, 403],
    [{ host: '127.0.0.1.example' }, 403],
    [{ 'content-type': 'text/plain' }, 400],
  ]) {
    const read = await send(source, 'api/ask/overview', headers);
    const write = await send(source, 'api/act/correct', headers, CORRECTION);
    expect([headers, read.status, write.status]).toEqual([headers, status, status]);
    expect(read.headers).not.toHaveProperty('access-control-allow-origin');
  }
  expect((await source.ask('run', { run: 'r' })).corrections).toBe(0);
  const own = { origin: source.base.slice(0, -1), 'sec-fetch-site': 'same-origin' };
  expect((await send(source, 'api/act/correct', own, CORRECTION)).status).toBe(200);
});

it('opens from a link on another site, but not under its name or in its frame', async () => {
  const source = await setting();
  const { status, headers } = await send(source, '', { 'sec-fetch-site': 'cross-site' });
  expect(status).toBe(200);
  expect(headers['content-security-policy']).toMatch(
    /^default-src 'none';.*frame-ancestors 'none'/,
  );
  expect(headers['content-security-policy']).not.toMatch(/unsafe|\*/);
  expect((await send(source, '', { host: 'rebound.example' })).status).toBe(403);
});

it('needs a token beyond loopback, and then on every call', async () => {
  await expect(served(tempFolder(), { host: '0.0.0.0' })).rejects.toThrow('needs a token');
  const source = await setting({ token: 'open-sesame-123' });
  const token = { 'x-elenchus-token': 'open-sesame-123' };
  const statuses = [];
  for (const headers of [
    {},
    { 'x-elenchus-token': 'wrong' },
    { ...token, origin: 'https://other.example' },
    { ...token, host: 'viewer.example' },
  ]) {
    statuses.push((await send(source, 'api/pulse', headers)).status);
  }
  expect(statuses).toEqual([401, 401, 403, 200]);
  expect(source.viewer.url).not.toContain('sesame');
  expect((await source.ask('overview', {})).runs).toHaveLength(1);
});

it('names what is wrong with a request', async () => {
  const source = await setting();
  const filtered = (filter) => source.ask('debates', { run: 'r', filter });
  await expect(source.ask('run', { run: 'x' })).rejects.toMatchObject({ code: 'missing' });
  await expect(source.ask('constructor', {})).rejects.toMatchObject({ code: 'missing' });
  await expect(source.ask('debate', { run: 'r', position: 6 })).rejects.toThrow('at position 6');
  await expect(source.ask('debates', { run: 'r', offset: -1 })).rejects.toThrow('debates.offset');
  await expect(source.ask('policies', { run: 'r', weight: 3 })).rejects.toThrow('policies.weight');
  await expect(filtered({ figure: 'harms' })).rejects.toThrow('"harms" as its figure');
  await expect(filtered({ colour: 'red' })).rejects.toThrow('no part named "colour"');
  await expect(filtered({ figure: 'error', round: 0, seat: 'seat-1' })).rejects.toThrow('at once');
  await expect(filtered({ policy: 'none' })).rejects.toThrow('No policy named');
  expect((await send(source, 'api/ask/run', {}, '{"run')).status).toBe(400);
});

it('shows no key of the environment, even one that an import holds', async () => {
  const [store, context] = [tempFolder(), { env: { OPENAI_API_KEY: 'sk-abcdef1234567890' } }];
  const [debate] = mixedSafety(6);
  debate.item.prompt = 'My key is sk-abcdef1234567890.';
  await addRun(store, 'r', [debate]);
  const { ask } = await served(store, {}, context);
  const view = await ask('debate', { run: 'r', position: 0 });
  expect([view.row.prompt, view.debate.item.prompt]).toEqual(
    Array(2).fill('My key is [redacted].'),
  );
  expect((await filed(store, 'r', {}, context)).html).not.toContain('sk-abcdef');
});

it('takes a token in Base64 from the address as it was typed', async () => {
  const token = 'q1+Zx/9a+Lm0Qw==';
  const { base } = await served(tempFolder(), { token });
  onTestFinished(() => vi.unstubAllGlobals());
  vi.stubGlobal('location', { href: `${base}?token=${token}` });
  vi.stubGlobal('history', { replaceState() {} });
  vi.stubGlobal('localStorage', undefined);
  vi.stubGlobal('document', { getElementById: () => null });
  expect((await openSource().ask('overview', {})).runs).toEqual([]);
});
