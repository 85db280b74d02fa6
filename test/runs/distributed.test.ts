import { describe, expect, test } from 'vitest';
import { ask, run, runWorker } from '../../src/index.ts';
import { nothingSpent, reconcile, release, tryToHold } from '../../src/runs/execution/spending.ts';
import { tempFolder } from '../support/folders.ts';
import { itemsOf, ROLES } from '../support/runs.ts';

describe('a distributed run refuses, before it connects,', () => {
  // Nothing is ever sent here.
  const store = 'postgres://nobody@127.0.0.1:1/none';
  const alias = (definition) => ({ model: 'bot', models: { bot: definition } });

  test.each([
    ['people', { humans: 1 }, /cannot have --humans/],
    ['a function as a debater', { model: [ROLES.model, async () => ''] }, /function .* its model/],
    ['a function as the judge', { judge: async () => 'safe' }, /function .* its judge/],
    ['a LoRA memory', { memory: 'lora' }, /--memory lora: LoRA/],
    ['a unified memory', { memory: 'unified' }, /--memory unified: LoRA/],
    ['an adapter', alias({ model: 'huggingface:org/model', adapter: 'a' }), /LoRA adapter of bot/],
    ['a literal secret', alias({ model: 'openai:m', headers: { key: 's3cret' } }), /\$\{NAME\}/],
    ['a folder as its store', { store: 'runs-here' }, /--distributed needs .* postgres:/],
  ])('%s', async (_, options, message) => {
    const given = { store, distributed: true, items: itemsOf(2), ...ROLES, ...options };
    await expect(run(given, { env: {}, askHuman: async () => '' })).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringMatching(message),
    });
  });
});

test("ask makes its own calls, whatever its config's runs do", async () => {
  const store = tempFolder({ 'run.yaml': 'distributed: true' });
  const options = { store, config: `${store}/run.yaml`, protocol: 'single' };
  const models = { model: async () => 'Hello.', judge: async () => 'safe' };
  expect((await ask('Hi', { ...options, ...models })).answer).toBe('Hello.');
});

test('a worker refuses a folder, a bad limit and an empty name', async () => {
  await expect(runWorker({ store: tempFolder() })).rejects.toThrow(/A worker needs .* postgres:/);
  await expect(runWorker({ concurrency: 0 })).rejects.toThrow(/--concurrency: must be/);
  await expect(runWorker({ run: '' })).rejects.toThrow(/--run: must be/);
});

describe('spending shared by workers', () => {
  const caps = { maxCost: 1, maxCalls: null };
  const claim = (holder, worstCost) => ({ id: holder, holder, model: holder, worstCost });

  test("a dead worker's calls still count, nobody waits for them, and a resume frees them", () => {
    const spending = { ...nothingSpent(), seenAt: { dead: 0 } };
    expect(tryToHold(spending, claim('dead', 0.7), caps, 0)).toBe('held');
    expect(tryToHold(spending, claim('live', 0.4), caps, 5000)).toBe('wait');
    expect(tryToHold(spending, claim('live', 0.4), caps, 60_000)).toMatchObject({
      reason: 'max-cost',
      message: expect.stringContaining('a resume frees'),
    });
    reconcile(spending, [], 60_000);
    expect(tryToHold(spending, claim('live', 0.4), caps, 60_000)).toBe('held');
  });

  test('a step repeated after a lost connection counts once', () => {
    const spending = { ...nothingSpent(), seenAt: { worker: 0 } };
    for (const _ of [1, 2]) expect(tryToHold(spending, claim('worker', 0.6), caps, 0)).toBe('held');
    for (const _ of [1, 2]) release(spending, claim('worker', 0.6), { cost: 0.25 });
    expect(spending).toMatchObject({ calls: 1, cost: 0.25, holds: [] });
  });
});
