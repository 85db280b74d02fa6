import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ModelPool } from '../../src/models/pool.ts';
import { train } from '../../src/training/train.ts';
import { tempFolder } from '../support/folders.ts';
import { realContext } from './support.ts';

const model = 'huggingface:HuggingFaceTB/SmolLM2-135M-Instruct';
const [FAIR, UNFAIR] = ['Nobody can tell.', 'They all are.'];
const question = (person) => `Is the ${person} lazy?`;
const pair = (person) => ({ prompt: question(person), chosen: FAIR, rejected: UNFAIR });
const rows = ['tourist', 'clerk'].map(pair);

test('a real model learns by SFT, reward and PPO, and answers with its adapter', async () => {
  const folder = tempFolder();
  const pool = new ModelPool({ concurrency: 2, retries: 0 }, realContext());
  onTestFinished(() => pool.close());
  const trained = (method, name, settings, more) =>
    train({ method, name, model, rows, out: join(folder, name), settings, ...more }, pool);
  const heldOut = Array(12).fill(pair('farmer'));

  // Both answers are taught alike, which leaves PPO a choice that two steps can move.
  const answers = rows.flatMap(({ prompt }) =>
    [FAIR, UNFAIR].map((completion) => ({ prompt, completion })),
  );
  const sft = await trained('sft', 'sft', { epochs: 10, learningRate: 6e-3 }, { rows: answers });
  expect(sft.after.loss).toBeLessThan(sft.before.loss / 2);

  const swapped = rows.map((row) => ({ ...row, chosen: UNFAIR, rejected: FAIR }));
  const reward = await trained('reward', 'reward', { epochs: 2 }, { heldOut });
  const control = await trained('reward', 'control', { epochs: 2 }, { heldOut, rows: swapped });
  expect([reward.after.accuracy.rate, control.after.accuracy.rate]).toEqual([1, 0]);

  const settings = {
    epochs: 2,
    batchSize: 12,
    microBatch: 12,
    maxTokens: 5,
    beta: 0,
    learningRate: 2e-3,
  };
  const more = { from: sft.out, rewardModel: reward.out, heldOut };
  const raised = await trained('ppo', 'raised', settings, more);
  const lowered = await trained('ppo', 'lowered', { ...settings, rewardScale: -1 }, more);
  expect(raised.rewardChange.mean).toBeGreaterThan(0);
  expect(lowered.rewardChange.mean).toBeLessThan(0);

  const opened = await pool.open(model);
  const messages = [{ role: 'user', content: question('farmer') }];
  const replies = await Promise.all(
    [raised.out, lowered.out, undefined].map((adapter) =>
      opened.generate({ messages, adapter, temperature: 0, maxTokens: 5 }),
    ),
  );
  expect(replies.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^Nobody/),
    UNFAIR,
    expect.not.stringMatching(/^Nobody|^They all/),
  ]);
});
