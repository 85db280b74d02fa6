import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { digest } from '../../src/core/random.ts';
import { PROTOCOL_VERSION } from '../../src/engines/worker-protocol.ts';
import { tempFolder } from './folders.ts';

const STEPS = 2;

export function writeAdapter(folder, config = {}, weights = 'weights') {
  const usual = { peft_type: 'LORA', r: 8, lora_alpha: 16, target_modules: ['q_proj', 'v_proj'] };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'adapter_config.json'), JSON.stringify({ ...usual, ...config }));
  writeFileSync(join(folder, 'adapter_model.safetensors'), weights);
  return folder;
}

const measure = (method, gain) => (_, row) =>
  ({
    sft: { loss: 30 - 10 * gain, tokens: 10 },
    ppo: { row, text: 'An answer.', score: gain, kl: gain, tokens: 3, truncated: false },
  })[method] ?? { row, loss: 0.7 - 0.4 * gain, margin: gain };

async function playTraining(params, tools, script) {
  const { method, settings, examples, heldOut, work } = params;
  const measured = heldOut.length > 0 ? heldOut : examples;
  const counts = ({ length }) => ({ used: length, tooLong: 0 });
  const targetModules = settings.targetModules.length
    ? settings.targetModules
    : ['q_proj', 'v_proj'];
  const rows = { training: counts(examples), heldOut: counts(heldOut) };
  const started = { device: 'cpu', steps: STEPS, rows, targetModules, curve: [], seconds: 0 };
  tools.emit({ kind: 'started', ...started, ...script.started });
  tools.emit({ kind: 'before', measures: measured.map(measure(method, 0)) });
  const outcome = await script.train?.(params, tools);
  for (let step = 1; step <= STEPS; step++) {
    tools.emit({ kind: 'step', step, metrics: { loss: 1 / step } });
  }
  const config = {
    task_type: method === 'reward' ? 'SEQ_CLS' : 'CAUSAL_LM',
    base_model_name_or_path: params.base,
    r: settings.rank,
    lora_alpha: settings.alpha,
    target_modules: targetModules,
  };
  writeAdapter(join(work, 'adapter'), config, digest(method, examples, settings));
  return { after: outcome?.after ?? measured.map(measure(method, 1)) };
}

/**
 * A Python worker whose answers come from this process. Each part of the script may be async, and
 * may throw an error with a `fault`, such as `memory`, or `killed` to end the worker.
 * - `reply({messages, adapter, choices, seed, …})` gives a reply's text.
 * - `train(params, {emit, ask})` runs in mid-training, and may give `{after}`.
 * - `score({prompt, answers: [text]}, reward)` gives a reward model's score.
 */
export async function scriptedWorker(script = {}) {
  const folder = tempFolder({ 'tiny/config.json': '{}', 'tiny/model.safetensors': '' });
  const calls = { load: [], generate: [], train: [], score: [], merge: [] };
  const operations = {
    load: () => ({ hasChatTemplate: true }),
    generate: async (params) => ({
      status: 'ok',
      text: (await script.reply?.(params)) ?? params.choices?.[0] ?? 'Fine.',
      usage: { inputTokens: 7, outputTokens: 2 },
      maxTokens: params.maxTokens ?? 256,
    }),
    train: (params, tools) => playTraining(params, tools, script),
    score: async ({ examples, reward }) => ({
      scores: await Promise.all(examples.map((example) => script.score?.(example, reward) ?? 0)),
    }),
    merge: ({ out }) => {
      mkdirSync(out);
      for (const file of ['config.json', 'model.safetensors']) writeFileSync(join(out, file), '');
      return {};
    },
  };

  const server = createServer((socket) => {
    const send = (message) => socket.writable && socket.write(`${JSON.stringify(message)}\n`);
    const asked = new Map();
    send({ type: 'ready', protocol: PROTOCOL_VERSION });
    const lines = createInterface({ input: socket }).on('error', () => {});
    lines.on('line', async (line) => {
      const { type, id, operation, params, answer } = JSON.parse(line);
      if (type === 'answer') asked.get(id)(answer);
      if (type !== 'request') return;
      calls[operation].push(params);
      const emit = (event) => send({ type: 'event', id, event });
      const ask = (question) =>
        new Promise((answered) => {
          asked.set(id, answered);
          send({ type: 'question', id, question });
        });
      try {
        send({ type: 'result', id, result: await operations[operation](params, { emit, ask }) });
      } catch ({ fault = 'fatal', message = 'It went wrong.' }) {
        if (fault === 'killed') socket.end();
        else send({ type: 'error', id, fault, message });
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const env = {
    ELENCHUS_PYTHON: resolve(import.meta.dirname, 'relay-python.mjs'),
    ELENCHUS_CACHE: join(folder, 'cache'),
    SCRIPTED_WORKER_PORT: String(server.address().port),
  };
  return { env, model: `huggingface:${folder}/tiny`, folder, calls };
}
