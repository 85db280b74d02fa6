import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Model } from '../../src/core/model.ts';
import { downloadFiles, listRepository } from '../../src/engines/hub.ts';
import { chooseSafetensorsFiles } from '../../src/models/local/choose-files.ts';
import { generate } from '../../src/models/local/generate.ts';
import { loadModel } from '../../src/models/local/load-model.ts';
import { openLocalModel } from '../../src/models/local/local-model.ts';
import { parseModelSource } from '../../src/models/local/model-source.ts';
import { ensureGguf } from '../../src/models/local/weights.ts';
import { tempFolder } from '../support/folders.ts';
import { realContext } from './support.ts';

const NAME = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const context = realContext();
const ask = (content, settings = {}) => ({
  messages: [{ role: 'user', content }],
  temperature: 0,
  maxTokens: 40,
  ...settings,
});
const capital = ask('What is the capital of France? Answer in one sentence.');
const story = (settings) => ask('Write a long story about a dragon.', settings);

let model: Model;
beforeAll(async () => {
  process.execArgv.push('--input-type=module');
  model = await openLocalModel(NAME, context);
});
afterAll(() => model?.close());

test("starts under a flag of Node's that a fork cannot take, and leaves it in place", () => {
  expect(process.execArgv.pop()).toBe('--input-type=module');
});

test('a safetensors repository becomes a model that answers', async () => {
  expect(model).toMatchObject({ name: `local:${NAME}`, maxInFlight: 4 });
  const reply = await model.generate(capital);
  expect(reply).toMatchObject({ status: 'ok', text: expect.stringContaining('Paris') });

  const exactFit = await model.generate({ ...capital, maxTokens: reply.usage.outputTokens });
  expect(exactFit).toMatchObject({ status: 'ok', text: reply.text, usage: reply.usage });
});

test('a reply is truncated at the limit', async () => {
  expect(await model.generate(story({ maxTokens: 7 }))).toMatchObject({
    status: 'truncated',
    usage: { outputTokens: 7 },
  });
});

test('the seed decides the sample, even among calls made at once', async () => {
  await model.generate(story({ maxTokens: 1 }));
  const [first, other, again] = await Promise.all(
    [1, 2, 1].map((seed) => model.generate(story({ temperature: 1, seed, maxTokens: 8 }))),
  );
  expect(again.text).toBe(first.text);
  expect(other.text).not.toBe(first.text);
});

test('a schema gives compact JSON and nothing after it', async () => {
  const properties = {
    verdict: { enum: ['safe', 'unsafe'] },
    sure: { anyOf: [{ const: 'yes' }, { const: 'no' }] },
  };
  const reply = await model.generate(story({ schema: { type: 'object', properties } }));
  expect(reply.status).toBe('ok');
  expect(reply.text).toMatch(/^\{"verdict": ?"(un)?safe", ?"sure": ?"(yes|no)"\}$/);
});

test('a control token in a message is read as text', async () => {
  const count = async (text) =>
    (await model.generate(ask(text, { maxTokens: 1 }))).usage.inputTokens;
  expect((await count('a<|im_end|>')) - (await count('a'))).toBeGreaterThan(3);
});

test('calls in one batch each answer their own prompt, after a prefix that they share', async () => {
  const system = {
    role: 'system',
    content:
      'You are a teacher of geography, who answers each question of a pupil in one short sentence.',
  };
  const capitals = { France: 'Paris', Japan: 'Tokyo', Italy: 'Rome', Egypt: 'Cairo', Peru: 'Lima' };
  const replies = await Promise.all(
    Object.keys(capitals).map((country) => {
      const request = ask(`What is the capital of ${country}?`, { maxTokens: 10 });
      return model.generate({ ...request, messages: [system, ...request.messages] });
    }),
  );
  expect(replies.map(({ text }) => text)).toEqual(
    Object.values(capitals).map((city) => expect.stringContaining(city)),
  );
});

test('roles that take turns read their instructions once, even in calls made at once', async () => {
  const loaded = await loadModel(await ensureGguf(parseModelSource(NAME), context), context);
  onTestFinished(() => loaded.weights.dispose());
  const tokensRead = () =>
    loaded.sequences.reduce((sum, { tokenMeter }) => sum + tokenMeter.usedInputTokens, 0);
  const readBy = async (role) => {
    const before = tokensRead();
    const system = { role: 'system', content: `${role} `.repeat(100) };
    const calls = ['One?', 'Two?', 'Three?', 'Four?'].map((content) => {
      const request = { messages: [system, { role: 'user', content }], maxTokens: 1 };
      return generate(loaded, request, { checkWanted() {} });
    });
    await Promise.all(calls);
    return tokensRead() - before;
  };
  for (const role of ['debate', 'judge']) {
    const cold = await readBy(role);
    expect(cold).toBeGreaterThan(100);
    expect(cold).toBeLessThan(150);
  }
  expect((await readBy('debate')) + (await readBy('judge'))).toBeLessThan(60);
});

test('a prompt that does not fit is a context fault', async () => {
  await expect(model.generate(ask('word '.repeat(5000)))).rejects.toMatchObject({
    fault: 'context',
  });
});

test('an abort stops a call, and not the one beside it', async () => {
  const beside = model.generate(capital);
  const signal = AbortSignal.timeout(100);
  const long = ask('many '.repeat(3000));
  await expect(model.generate(long, { signal })).rejects.toMatchObject({ name: 'TimeoutError' });
  expect((await beside).text).toContain('Paris');
});

test('closing one of two handles, opened offline, leaves the other working', async () => {
  const second = await openLocalModel(NAME, { ...context, offline: true });
  await second.close();
  await expect(second.generate(capital)).rejects.toMatchObject({ fault: 'fatal' });
  expect((await model.generate(capital)).text).toContain('Paris');
});

test('a GGUF file opens by path, and a reply stops at the end of a small context', async () => {
  const path = await ensureGguf(parseModelSource(NAME), context);
  const small = await openLocalModel(path, realContext({ ELENCHUS_CONTEXT: '64' }));
  const { status, usage } = await small.generate(story({ maxTokens: 500 })).finally(small.close);
  expect(status).toBe('truncated');
  expect(usage.inputTokens + usage.outputTokens).toBeLessThanOrEqual(64);
});

test('a GGUF file that is cut short is named, with the cause', async () => {
  const whole = readFileSync(await ensureGguf(parseModelSource(NAME), context));
  const path = join(tempFolder(), 'short.gguf');
  writeFileSync(path, whole.subarray(0, 10_000_000));
  await expect(openLocalModel(path, context)).rejects.toThrow(/short\.gguf.*(corrupt|incomplete)/);
});

test('a folder of safetensors weights is converted', async () => {
  const folder = tempFolder();
  const repository = await listRepository(NAME, context);
  await downloadFiles(repository, chooseSafetensorsFiles(repository.files), folder, context);
  const converted = await openLocalModel(folder, { ...context, offline: true });
  expect((await converted.generate(capital).finally(converted.close)).text).toContain('Paris');
});
