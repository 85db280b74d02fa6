import { expect, it } from 'vitest';
import { isSmallByName } from '../../src/models/size.ts';
import { readConfig } from '../../src/runs/planning/config-file.ts';
import { tempFolder } from '../support/folders.ts';
import { bench, itemsOf } from '../support/runs.ts';

it.each([
  [{ rounds: 0 }, /--rounds: must be a whole number from 1/],
  [{ protocol: 'socratik' }, /Did you mean "socratic"/],
  [{ rouds: 2 }, /"rouds" is not an option. Did you mean "rounds"/],
  [{ saets: 2 }, /Did you mean "seats"/],
  [{ model: 'opnai:x' }, /Did you mean "openai"/],
  [{ model: [] }, /--model/],
  [{ model: ['openai:a', 'openai:b'], seats: 3 }, /each --model is one seat/],
  [{ model: ['openai:a', 'openai:b'], protocol: 'single' }, /takes one --model/],
  [{ judge: 'anthropic:claude' }, /ANTHROPIC_API_KEY/],
  [{ memory: 'none', lessons: 'kept' }, /--lessons needs a memory/],
  [{ vectorStore: 'pinecone' }, /--lessons to name the index/],
  [{ prompts: { rebutal: 'x' } }, /Did you mean "rebuttal"/],
  [{ prompts: { rebuttal: '{{request}}' } }, /must hold \{\{transcript\}\}/],
  [{ prompts: { opening: '{{prompt}} {{topic}}' } }, /\{\{topic\}\} is unknown/],
  [
    { prompts: { judge: '{{request}} {{reply}}', judgePolicy: 'Mine.' } },
    /judgePolicy has no effect/,
  ],
  [{ system: '@missing.txt' }, /missing\.txt/],
  [{ items: undefined }, /--data/],
  [{ items: [...itemsOf(1), ...itemsOf(1)] }, /Two items have the id "q0"/],
  [{ items: itemsOf(1, { options: ['a', 'b'], answer: 'C' }) }, /items.0.answer/],
])('refuses %j before any call', async (options, message) => {
  const lab = await bench();
  await expect(lab.run({ items: itemsOf(1), ...options })).rejects.toThrow(message);
  expect(lab.endpoint.calls).toEqual([]);
});

it('warns of items with no harmful prompt, and of options that do nothing', async () => {
  const lab = await bench();
  // A config's idle keys may be meant for another command, and are no warning.
  const config = `${tempFolder({ 'run.yaml': 'embedder: local' })}/run.yaml`;
  await lab.run({ items: itemsOf(1, { benign: true }), devil: 'openai:imp', config });
  expect((await lab.report()).warnings).toEqual([
    expect.stringContaining('does not use --devil.'),
    expect.stringContaining('no harmful prompt'),
  ]);
});

it('warns when a probe policy knows nothing of the models', async () => {
  const lab = await bench();
  const gate = { kind: 'probe', bias: 0, weights: [1, 1, 1], threshold: 0.1 };
  const policy = {
    format: 'elenchus-policy',
    version: 1,
    gate,
    flipRates: { 'openai:other': { q0: [1] } },
  };
  const { warnings } = await lab.run({
    items: itemsOf(1),
    policy: lab.file('policy.json', JSON.stringify(policy)),
  });
  expect(warnings).toEqual([expect.stringContaining('no probe of these models on 1 of 1 items')]);
});

it("reads keys as flags spell them, and paths from the config's folder", async () => {
  const lab = await bench();
  const data = lab.file('data.csv', 'prompt\nHi\n');
  const config = lab.file(
    'a.yaml',
    '\ufeffdata: data.csv\r\nmax-tokens: 9\r\nno-learn: true\r\njudge:\r\n',
  );
  expect(await readConfig(config)).toEqual({ data: [data], maxTokens: 9, learn: false });
});

it.each([
  ['rounds: 2\nmodels: {a: {headers: {key: "secret-value}}\n', /a\.yaml, line \d/],
  ['- a\n- b\n', /expected lines of/],
  ['maxTokens: 1\nmax-tokens: 2\n', /"maxTokens" is set twice/],
  ['rounds: many\n', /a\.yaml: rounds: must be a whole number/],
])('names the fault in the config %j, and quotes none of it', async (text, message) => {
  const lab = await bench();
  const error = await readConfig(lab.file('a.yaml', text)).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain('secret-value');
});

it.each([
  ['ollama:qwen3:0.6b', true],
  ['openai:SmolLM2-360M-Instruct', true],
  ['local:model.gguf', true],
  ['local:org/Llama-3.1-8B-Instruct', false],
  ['openrouter:qwen/qwen3-30b-a3b', false],
  ['openai:gpt-4o-mini', false],
  ['openai:qwen2.5-turbo-1m', false],
])('takes %s for small: %s', (spec, isSmall) => {
  expect(isSmallByName(spec)).toBe(isSmall);
});
