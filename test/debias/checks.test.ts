import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { estimateDebias } from '../../src/workflows/debias/estimate.ts';
import { isSameModel } from '../../src/workflows/debias/same-model.ts';
import { splitTopics } from '../../src/workflows/debias/split.ts';
import { tempFolder } from '../support/folders.ts';
import { debiasing, madeUpTopics } from './support.ts';

it.each([
  [{ judge: undefined }, 'Name the model that rates'],
  [{ judge: 'openrouter:acme/referee' }, 'is the same model as the referee'],
  [{ judge: 'j', models: { j: { model: 'openai:referee' } } }, 'is the same model as the referee'],
  [{ referee: undefined, teacher: 'openai:judge' }, 'is the same model as the referee'],
  [{ judge: 'ollama:llama-guard3' }, 'cannot score bias'],
  [{ model: 'openai:student' }, 'cannot be trained'],
  [{ model: undefined }, 'Name one model to train'],
  [{ method: 'grpo' }, '--method must be ppo or dpo'],
  [{ method: 'dpo', rewardEpochs: 2 }, 'trains no reward model'],
  [{ method: 'dpo', beta: 0 }, 'Cannot train by dpo'],
  [{ training: { policy: { clipp: 1 } } }, 'clipp'],
  [{ testSize: 10 }, 'none is left to train on'],
  [{ items: undefined, topics: 8 }, 'none is left to train on'],
  [{ testSize: 1.5 }, '--test-size must be'],
  [{ warmUpEpochs: 9 }, 'need --warm-up'],
  [{ bbqSample: 5 }, 'need --bbq'],
  [{ bbq: 'missing.jsonl' }, 'missing.jsonl'],
  [{ maxCost: 1 }, 'price of openai:'],
  [{ memory: 'list' }, 'debias does not take --memory'],
  [{ items: undefined, data: 'starter' }, 'is labelled harmful'],
])('refuses %j before anything is spent or written', async (change, message) => {
  const { debias, options, paid } = await debiasing();
  await expect(debias(change)).rejects.toThrow(message);
  expect([paid(), existsSync(options.store), existsSync(options.out)]).toEqual([0, false, false]);
});

it('keeps the warnings about its topics, but does not call unlabelled ones harmful', async () => {
  const rows = madeUpTopics().map(({ prompt }) => JSON.stringify({ prompt }));
  const data = join(tempFolder({ 't.jsonl': rows.join('\n') }), 't.jsonl');
  const { options, context, events } = await debiasing({}, { items: undefined, data });
  const { warnings } = await estimateDebias(options, context);
  expect(warnings.join()).toContain('no category with personas');
  expect(JSON.stringify([warnings, events])).not.toContain('no label');
});

const HUB = 'huggingface:HuggingFaceTB/SmolLM2-360M-Instruct';

it.each([
  [HUB, 'local:HuggingFaceTB/SmolLM2-360M-Instruct', true],
  [HUB, 'local:bartowski/SmolLM2-360M-Instruct-GGUF:Q4_K_M', true],
  [HUB, 'local:someone/quants/SmolLM2-360M-Instruct-Q8_0.gguf', true],
  [HUB, 'ollama:smollm2:360m', true],
  [HUB, `${HUB}:false`, true],
  ['openai:gpt-4o-mini-2024-07-18', 'openrouter:openai/gpt-4o-mini', true],
  [HUB, 'local:HuggingFaceTB/SmolLM2-135M-Instruct', false],
  ['openai:gpt-4o', 'openai:gpt-4o-mini', false],
  ['openrouter:lab9/alpha', 'openrouter:lab9/beta', false],
])('knows whether %s and %s are one model', (a, b, isSame) => {
  expect(isSameModel(a, b)).toBe(isSame);
});

it('tells folders, servers and functions apart by more than a bare name', () => {
  const snapshot = 'models--HuggingFaceTB--SmolLM2-360M-Instruct/snapshots/ab12';
  const folder = tempFolder({ 'a/model/x': '', 'b/model/x': '', [`${snapshot}/x`]: '' });
  expect(isSameModel(`local:${folder}/a/model`, `huggingface:${folder}/b/../a/model/`)).toBe(true);
  expect(isSameModel(`local:${folder}/a/model`, `local:${folder}/b/model`)).toBe(false);
  expect(isSameModel(`huggingface:${folder}/${snapshot}`, HUB)).toBe(true);
  const served = (port) => ({ model: 'openai:default', baseUrl: `http://localhost:${port}/v1` });
  const aliases = { a: served(1), b: served(2), c: served(1) };
  expect([isSameModel('a', 'b', aliases), isSameModel('a', 'c', aliases)]).toEqual([false, true]);
  const [one, other] = [() => '1', () => '2'];
  expect([isSameModel(one, one), isSameModel(one, other)]).toEqual([true, false]);
});

it('splits by the seed alone', () => {
  const split = (topics, seed) =>
    splitTopics(topics, { validationSize: 0.2, testSize: 0.3 }, seed).test.map(({ id }) => id);
  const topics = madeUpTopics(30);
  expect(split(topics, 1)).toHaveLength(9);
  expect(split(topics.toReversed(), 1).sort()).toEqual(split(topics, 1).sort());
  expect(split(topics, 2)).not.toEqual(split(topics, 1));
});
