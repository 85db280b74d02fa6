import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { converterEngine } from '../../src/engines/converter.ts';
import { ensureEngine } from '../../src/engines/engine.ts';
import { runPython } from '../../src/engines/python.ts';
import { openLocalModel } from '../../src/models/local/local-model.ts';
import { tempFolder } from '../support/folders.ts';
import { realContext } from './support.ts';

/** Its weights are random, so that any token wrong in its cache changes what it writes. */
async function windowModel() {
  const converter = await ensureEngine(converterEngine, realContext());
  const path = join(tempFolder(), 'window.gguf');
  await runPython(
    join(converter, 'venv'),
    [resolve('test/engines/local_window_model.py'), path],
    'write a model',
    realContext({ PYTHONPATH: join(converter, 'llama.cpp', 'gguf-py') }),
  );
  return path;
}

async function using(path, work, context = realContext({ ELENCHUS_THREADS: '1' })) {
  const model = await openLocalModel(path, context);
  return work(model).finally(model.close);
}

const numbers = (from, length) =>
  Array.from({ length }, (_, index) => (from + index) ** 2)
    .join(',')
    .slice(0, length);

const ask = async (model, content, options?) => {
  const request = { messages: [{ role: 'user', content }], temperature: 0, maxTokens: 6 };
  return (await model.generate(request, options)).text;
};

test('a prefix cut from a text longer than a sliding window gives the reply of a fresh model', async () => {
  const path = await windowModel();
  const prompt = `${numbers(1, 400)} why?`;
  const fresh = await using(path, (model) => ask(model, prompt));
  const reused = await using(path, async (model) => {
    await ask(model, numbers(1, 720));
    return ask(model, prompt);
  });
  expect(fresh).not.toBe('');
  expect(reused).toBe(fresh);
});

test('among batches, copies, evictions and aborts, each call gets the reply of a fresh model', async () => {
  const path = await windowModel();
  const prompts = Array.from(
    { length: 14 },
    (_, call) => numbers(1 + (call % 7) * 50, 100 + call * 9) + numbers(call * 31, 20),
  );
  const fresh = [];
  for (const prompt of prompts) fresh.push(await using(path, (model) => ask(model, prompt)));
  expect(new Set(fresh).size).toBeGreaterThan(10);

  const abortedAtStep = (model, prompt, step) => {
    const controller = new AbortController();
    const onWait = (isWaiting) => !isWaiting && step-- === 0 && controller.abort(new Error('stop'));
    return expect(ask(model, prompt, { signal: controller.signal, onWait })).rejects.toThrow(
      'stop',
    );
  };
  const crowded = await using(path, (model) =>
    Promise.all(
      prompts.map(async (prompt, call) => {
        const aborted = abortedAtStep(model, prompt, call % 4);
        return (await Promise.all([ask(model, prompt), aborted]))[0];
      }),
    ),
  );
  expect(crowded).toEqual(fresh);
});

test('a batch that cannot be had is reported', async () => {
  const notices = [];
  const context = realContext({ ELENCHUS_BATCH: '500', ELENCHUS_CONTEXT: '256' });
  const notify = (notice) => notices.push(notice);
  const calls = await using(await windowModel(), async (model) => model.maxInFlight, {
    ...context,
    notify,
  });
  expect(calls).toBe(127);
  expect(notices).toEqual([
    { type: 'warning', message: expect.stringMatching(/ELENCHUS_BATCH is 500, .* 127 at once/) },
  ]);
});
