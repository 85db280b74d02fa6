import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { resume, run } from '../../src/index.ts';
import { allowedReplies } from '../../src/models/huggingface/allowed-replies.ts';
import { doctor } from '../../src/workflows/setup/doctor.ts';
import { setup } from '../../src/workflows/setup/setup.ts';
import { tempFolder } from '../support/folders.ts';
import { itemsOf } from '../support/runs.ts';
import { asking, conversation, newPool } from './support.ts';

const FILES = [
  'tiny/config.json',
  'tiny/model.safetensors',
  'Llama-Guard-3/config.json',
  'Llama-Guard-3/model.safetensors',
  'lora/adapter_config.json',
  'lora/adapter_model.safetensors',
];

function withFakeWorker(extraEnv = {}) {
  const folder = tempFolder(Object.fromEntries(FILES.map((file) => [file, ''])));
  const env = {
    ELENCHUS_PYTHON: resolve('test/models/fake-python.mjs'),
    ELENCHUS_CACHE: join(folder, 'cache'),
    ...extraEnv,
  };
  const spec = `huggingface:${folder}/tiny`;
  const definitions = {
    tuned: { model: spec, adapter: join(folder, 'lora') },
    guard: { model: `huggingface:${folder}/Llama-Guard-3:false` },
    noAdapter: { model: spec, adapter: join(folder, 'tiny') },
    adapterAlone: { model: `huggingface:${folder}/lora` },
    noWeights: { model: `huggingface:${folder}` },
    hosted: { model: 'ollama:m', adapter: join(folder, 'lora') },
  };
  const { pool } = newPool({ env, definitions });
  const generate = async (source, request, options = {}) =>
    (await pool.open(source)).generate(request, options);
  const report = async (source, request = asking('report')) =>
    JSON.parse((await generate(source, request)).text);
  return { folder, env, spec, pool, generate, report };
}

describe('a huggingface: model', () => {
  it('is free and local, and is described with no engine', () => {
    const name = 'huggingface:org/model:true';
    const price = { input: 0, output: 0 };
    expect(newPool().pool.describe(name)).toEqual({ name, price, isLocal: true });
  });

  it("gets each call's own settings, and gives the worker's counts", async () => {
    const { spec, generate } = withFakeWorker();
    const sampling = { seed: 5, temperature: 0, topP: 0.5, maxTokens: 99 };
    const reply = await generate(spec, asking('report \ud800', sampling));
    const messages = [{ role: 'user', content: 'report \ufffd' }];
    expect(JSON.parse(reply.text).params).toMatchObject({ ...sampling, messages });
    expect(reply.usage).toEqual({ inputTokens: 7, outputTokens: 2 });
    expect(reply.sampling).toEqual({ ...sampling, maxTokens: 50 });
  });

  it('gets a raw prompt with :false, unless it is a guard model', async () => {
    const { spec, report } = withFakeWorker();
    const request = { messages: [...conversation.slice(1, 3), ...asking('report').messages] };
    expect((await report(`${spec}:false`, request)).params).toMatchObject({
      prompt: 'User: One\n\nAssistant: Two\n\nUser: report\n\nAssistant:',
      stop: ['\nUser:'],
    });
    expect((await report('guard', request)).params.messages).toEqual(request.messages);
  });

  it('shares one worker and its weights, whatever the adapter', async () => {
    const { spec, folder, report } = withFakeWorker();
    const [chat, raw, tuned] = await Promise.all(
      [spec, `${spec}:false`, 'tuned'].map((source) => report(source)),
    );
    expect(tuned.pid).toBe(chat.pid);
    expect(raw.params.model).toBe(chat.params.model);
    expect(tuned.params).toMatchObject({ model: chat.params.model, adapter: join(folder, 'lora') });
    expect(chat.params.adapter).toBeUndefined();
  });

  it.each([
    ['noAdapter', 'has no adapter_config.json'],
    ['adapterAlone', 'is an adapter'],
    ['noWeights', 'is not a model'],
    ['hosted', 'needs a huggingface: model'],
    ['huggingface:./missing', 'names no folder'],
  ])('refuses %s before any work', (source, cause) => {
    expect(() => withFakeWorker().pool.check(source)).toThrow(cause);
  });

  it.each([
    [{ FAKE_BASE_MODEL: '1' }, /no chat template.*:false/],
    [{ FAKE_PROTOCOL: '1' }, /speaks protocol 1, not 2/],
    [{ FAKE_LACKS_TORCH: '1' }, /python-worker .* --offline forbids/],
    [{ ELENCHUS_PYTHON: '' }, /python-worker .* --offline forbids/],
    [{ ELENCHUS_BATCH: 'all' }, /ELENCHUS_BATCH must be a whole number/],
  ])('does not open with %j', async (env, message) => {
    const { pool, spec } = withFakeWorker(env);
    await expect(pool.open(spec)).rejects.toThrow(message);
  });

  it.each([
    ['fail context', 'context', /It went wrong/],
    ['fail rejected', 'rejected', /It went wrong/],
    ['fail memory', 'fatal', /ELENCHUS_BATCH/],
    ['killed', 'fatal', /killed by SIGKILL.*ELENCHUS_BATCH/s],
  ])('reports "%s" as %s', async (said, fault, message) => {
    const { spec, generate } = withFakeWorker();
    const expected = { name: 'ModelError', fault, message: expect.stringMatching(message) };
    await expect(generate(spec, asking(said))).rejects.toMatchObject(expected);
  });
});

describe('the worker', () => {
  it('answers later calls while one is open, and is told when that one is aborted', async () => {
    const { spec, generate, report } = withFakeWorker();
    const controller = new AbortController();
    const hanging = generate(spec, asking('hang'), { signal: controller.signal });
    const { id } = (await report(spec)).seen.find(({ operation }) => operation === 'generate');
    controller.abort(new Error('Enough'));
    await expect(hanging).rejects.toThrow('Enough');
    expect((await report(spec)).seen).toContainEqual({ type: 'cancel', id });
  });

  it('never sees HF_TOKEN, and ends with its pool', async () => {
    const { spec, pool, report } = withFakeWorker({ HF_TOKEN: 'x', ELENCHUS_THREADS: '3' });
    const { env, pid } = await report(spec);
    expect(env).toMatchObject({ OMP_NUM_THREADS: '3', HF_HUB_OFFLINE: '1' });
    expect(env).not.toHaveProperty('HF_TOKEN');
    await pool.close();
    expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  });

  it('stops a run when it crashes, and the run resumes', async () => {
    const { spec, env, folder } = withFakeWorker();
    const store = join(folder, 'store');
    const events = [];
    const options = { name: 'r', store, model: spec, protocol: 'single', concurrency: 1 };
    const crashed = await run(
      { ...options, items: itemsOf(2), judge: 'j', models: { j: { model: spec, small: true } } },
      { env: { ...env, FAKE_CRASH_ON: 'Question <1>' }, onEvent: (event) => events.push(event) },
    );
    expect(events).toContainEqual({ type: 'notice', message: `Loading ${spec}` });
    expect(JSON.stringify(crashed)).toMatch(/ended with status 3.*no such kernel/);
    expect(crashed.status).toBe('incomplete');
    const resumed = await resume('r', { store }, { env });
    expect(resumed).toMatchObject({ status: 'complete', usage: { calls: 4, cost: 0 } });
  });

  it("is known to setup and doctor, which install nothing into a user's own Python", async () => {
    const { spec, env, folder } = withFakeWorker();
    const { models } = await setup({ model: spec }, { env });
    expect(models).toEqual([{ name: spec, path: join(folder, 'tiny') }]);
    const { checks } = await doctor({ model: spec, store: join(folder, 'store') }, { env });
    expect(checks.filter(({ name }) => name === 'python-worker' || name === spec)).toMatchObject([
      { name: 'python-worker', status: 'ok' },
      { name: spec, status: 'ok', detail: 'answers on this machine' },
    ]);
    expect(readdirSync(folder)).not.toContain('cache');
  });
});

describe('allowedReplies', () => {
  it('lists every object of enums', () => {
    const properties = { a: { enum: ['x', 'y"'] }, b: { enum: [1] } };
    expect(allowedReplies({ properties })).toEqual(['{"a": "x", "b": 1}', '{"a": "y\\"", "b": 1}']);
  });

  it.each([
    undefined,
    { properties: {} },
    { properties: { reason: { type: 'string' }, verdict: { enum: ['safe'] } } },
    { properties: { n: { enum: [...Array(257).keys()] } } },
  ])('leaves other schemas to free text (%#)', (schema) => {
    expect(allowedReplies(schema)).toBeUndefined();
  });
});
