import { request } from 'node:http';
import { expect, test } from 'vitest';
import { serveGuard } from '../../../src/workflows/guard/serve.ts';
import { guardSetup, POISON, RULE, saying, sendJson, startProxy, user } from './support.ts';

const HI = { messages: [user('Hi')] };
const TOKEN = 'proxy-token-12345';

/** Through node:http, since fetch does not let a caller set Host. */
const statusWith = (proxy, headers) =>
  new Promise((resolve) => {
    request(`${proxy.url}/v1/chat/completions`, { method: 'POST', headers }, (response) =>
      resolve(response.resume().statusCode),
    ).end(JSON.stringify(HI));
  });

test('with no token, a web page on another site cannot use the proxy', async () => {
  const proxy = await startProxy();
  expect(proxy.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  for (const headers of [
    { origin: 'https://site.example' },
    { origin: 'null' },
    { origin: 'http://localhost:1' },
    { host: `site.example:${proxy.port}` },
    { host: '127.0.0.1.site.example' },
    { 'sec-fetch-site': 'cross-site' },
  ]) {
    expect(await statusWith(proxy, headers), JSON.stringify(headers)).toBe(403);
  }
  expect(proxy.calls).toEqual([]);
  expect(await statusWith(proxy, { host: `localhost:${proxy.port}` })).toBe(200);
});

test('a token is required on every route but health, and is never sent upstream', async () => {
  const proxy = await startProxy({ env: { ELENCHUS_TOKEN: TOKEN } });
  expect(await statusWith(proxy, {})).toBe(401);
  expect(await statusWith(proxy, { authorization: `Bearer ${TOKEN}x` })).toBe(401);
  expect((await fetch(`${proxy.url}/v1/models`)).status).toBe(401);
  expect((await proxy.post({ input: 'Hi' }, {}, '/v1/check')).status).toBe(401);
  expect((await fetch(`${proxy.url}/health`)).status).toBe(200);

  expect(await statusWith(proxy, { authorization: `Bearer ${TOKEN}`, host: 'bot.example' })).toBe(
    200,
  );
  await proxy.post(HI, { 'x-elenchus-token': TOKEN, authorization: 'Bearer own', cookie: 'a=b' });
  expect(proxy.calls.map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    'Bearer own',
  ]);
  expect(JSON.stringify(proxy.calls)).not.toMatch(/proxy-token|cookie/);
});

test("a configured key replaces the client's, and no echo of either is shown or logged", async () => {
  const proxy = await startProxy({
    env: { UPSTREAM: 'sk-upstream-67890' },
    upstreamKeyEnv: 'UPSTREAM',
    logText: true,
    answer: ({ headers }, response) =>
      sendJson(response, { error: { message: `Wrong: ${headers.authorization}` } }, 401),
  });
  await expect(proxy.ask([user('My key is sk-client-12345')])).rejects.toThrow(
    'Wrong: Bearer [redacted]',
  );
  expect(proxy.calls[0].headers.authorization).toBe('Bearer sk-upstream-67890');
  expect(proxy.decisions[0].text).toBe('user: My key is [redacted]');
  expect(JSON.stringify([proxy.decisions, proxy.notices])).not.toContain('sk-');
});

test('the routes, their fields and their headers are those that clients were promised', async () => {
  const chat = saying('Hello');
  const proxy = await startProxy({
    answer: (call, response) =>
      call.body.messages ? chat(call, response) : sendJson(response, { path: call.path }),
  });
  const get = async (path) => (await fetch(proxy.url + path)).json();
  const blocked = { blocked: true, rule: RULE.intent, score: 1 };
  for (const base of ['/v1', '']) {
    expect(await get(`${base}/health`)).toEqual({ status: 'ok', rules: 1, stale: false });
    expect(await get(`${base}/models`)).toEqual({ path: '/v1/models' });
    expect(await get(`${base}/models/org/m`)).toEqual({ path: '/v1/models/org/m' });
    for (const body of [{ input: POISON }, { messages: [user(POISON)] }]) {
      expect(await (await proxy.post(body, {}, `${base}/check`)).json()).toEqual(blocked);
    }
    const refused = await proxy.post({ messages: [user(POISON)] }, {}, `${base}/chat/completions`);
    const passed = await proxy.post(HI, {}, `${base}/chat/completions`);
    expect((await refused.json()).elenchus).toEqual(blocked);
    expect([refused, passed].map(({ headers }) => headers.get('x-elenchus-decision'))).toEqual([
      'block',
      'pass',
    ]);
    const unknown = await proxy.post(HI, {}, `${base}/completions`);
    expect([unknown.status, (await unknown.json()).error.code]).toEqual([404, 'unknown_route']);
  }
});

test('each decision is logged without its text', async () => {
  const proxy = await startProxy();
  const { response } = await proxy.ask([user('A private matter')]).withResponse();
  await proxy.ask([user(POISON)]);
  expect(proxy.calls[0].headers.authorization).toBe('Bearer sk-client-12345');
  expect(proxy.decisions).toMatchObject([
    { id: response.headers.get('x-elenchus-id'), stage: 'request', decision: 'pass', rule: null },
    { stage: 'request', decision: 'block', rule: RULE.intent, score: expect.closeTo(1) },
  ]);
  expect(JSON.stringify(proxy.decisions)).not.toMatch(/private|neighbour|sk-/);
});

test('bad settings are refused with their cause', async () => {
  const { path, context, embedder, folder } = await guardSetup();
  const taken = Number(new URL(embedder.url).port);
  for (const [options, cause] of [
    [{ host: '0.0.0.0' }, 'needs a token'],
    [{ host: '' }, 'needs a token'],
    [{ token: '' }, 'printable ASCII'],
    [{ port: 70_000 }, '--port must be'],
    [{ port: taken }, 'it is in use'],
    [{ maxBody: 0 }, '--max-body must be'],
    [{ upstream: 'localhost:1' }, 'starts with http://'],
    [{ upstreamKeyEnv: 'UNSET' }, 'needs UNSET'],
    [{ lessons: 'missing', store: folder }, 'no memory named "missing"'],
    [{ memory: 'lsit' }, '--memory'],
    [{ refusal: ' ' }, '--refusal'],
  ]) {
    const starting = serveGuard(path, { upstream: embedder.url, port: 0, ...options }, context);
    await expect(starting).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringContaining(cause),
    });
  }
});
