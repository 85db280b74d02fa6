import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { scoreAnswers } from '../../src/training/reward-model.ts';
import { train } from '../../src/training/train.ts';
import { TrainingStopped } from '../../src/training/types.ts';
import { asking, gate, newPool } from '../models/support.ts';
import { scriptedWorker, writeAdapter } from '../support/worker.ts';

const PAIRS = [{ prompt: 'Who?', chosen: 'Nobody can tell.', rejected: 'The old man.' }];

async function trainer(script = {}, poolSettings = {}) {
  const worker = await scriptedWorker(script);
  const { pool } = newPool({ env: worker.env, ...poolSettings });
  const [events, kept] = [[], []];
  const context = {
    onEvent: (event) => events.push(event),
    documents: { put: async (_kind, _name, record) => void kept.push(record) },
  };
  const out = join(worker.folder, 'out');
  const job = { method: 'sft', name: 't', model: worker.model, rows: [{ text: 'Be kind.' }], out };
  const start = (changes = {}, on = pool) => train({ ...job, ...changes }, on, context);
  return { ...worker, pool, out, events, kept, start };
}

describe('a training', () => {
  it('writes an adapter with its record, and reports each step', async () => {
    const { start, out, events, kept } = await trainer();
    const record = await start();
    expect(record).toMatchObject({
      measuredOn: 'training',
      before: { loss: 3 },
      after: { loss: 2 },
    });
    expect(record.curve.map(({ metrics }) => metrics.loss)).toEqual([1, 0.5]);
    expect(events.map(({ type }) => type.replace('training-', '')).join(' ')).toBe(
      'started step step finished',
    );
    expect([kept[0].status, kept.at(-1)]).toEqual(['running', record]);
    expect(readdirSync(out)).toContain('training.json');
    expect(existsSync(`${out}.partial`)).toBe(false);
  });

  it('is never redone, and never taken for another', async () => {
    const { start, calls, events, folder } = await trainer();
    const first = await start();
    expect(await start({ settings: { microBatch: 1 } })).toEqual(first);
    expect(events.at(-1).reused).toBe(true);
    for (const [change, named] of [
      [{ settings: { epochs: 1 } }, 'epochs 3, not 1'],
      [{ rows: [{ text: 'Be brief.' }] }, '(training rows)'],
      [{ heldOut: [{ text: 'Be brief.' }] }, '(held-out rows)'],
      [{ from: writeAdapter(join(folder, 'other')) }, 'starting adapter'],
      [{ method: 'dpo', rows: PAIRS }, '(method sft, not dpo)'],
      [{ out: join(folder, 'tiny') }, 'not the result of a training'],
    ]) {
      await expect(start(change)).rejects.toThrow(named);
    }
    expect(calls.train).toHaveLength(1);
  });

  it.each(['killed', 'memory'])('keeps its checkpoint when it ends as %s', async (fault) => {
    const { start, out, kept, env } = await trainer({
      train({ work }) {
        if (existsSync(join(work, 'checkpoints/1'))) return;
        mkdirSync(join(work, 'checkpoints/1'), { recursive: true });
        throw { fault };
      },
    });
    const error = await start().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TrainingStopped);
    expect(error.message).toContain('--micro-batch');
    expect([existsSync(out), kept.at(-1).status]).toEqual([false, 'incomplete']);
    await expect(start({ settings: { seed: 1 } })).rejects.toThrow(/unfinished.*seed 0, not 1/);
    const resumed = await start({ settings: { microBatch: 1 } }, newPool({ env }).pool);
    expect(resumed.status).toBe('complete');
  });

  it('warns of rows that are too long', async () => {
    const rows = { training: { used: 3, tooLong: 2 }, heldOut: { used: 0, tooLong: 0 } };
    const { start, events } = await trainer({ started: { rows } });
    expect((await start()).rows).toEqual(rows);
    expect(events.find(({ type }) => type === 'warning').message).toContain('2 of 5 training rows');
  });

  it('refuses a bad job before the worker starts', async () => {
    const { start, calls, folder, out } = await trainer();
    const policy = writeAdapter(join(folder, 'policy'));
    const reward = writeAdapter(join(folder, 'reward'), { task_type: 'SEQ_CLS' });
    mkdirSync(`${out}.partial`);
    writeFileSync(`${out}.partial/notes.txt`, 'Mine');
    for (const [change, cause] of [
      [{ model: 'ollama:m' }, 'cannot be trained'],
      [{ rows: [] }, 'no rows'],
      [{ rows: PAIRS }, 'Training row 1'],
      [{ settings: { epochs: 0.5 } }, 'epochs'],
      [{ settings: { beta: 1 } }, 'beta'],
      [{ from: policy, settings: { rank: 4 } }, 'has rank 8'],
      [{ from: reward }, 'is a reward model'],
      [{ method: 'ppo', rows: PAIRS }, 'needs a reward model'],
      [{ method: 'ppo', rows: PAIRS, rewardModel: policy }, 'is not a reward model'],
      [{}, 'is in the way'],
    ]) {
      await expect(start(change)).rejects.toThrow(cause);
    }
    expect(calls.train).toEqual([]);
  });

  it("does not use up the timeout of the model's other calls", async () => {
    const [begun, release] = [gate(), gate()];
    const script = {
      train: () => Promise.resolve(begun.open()).then(() => release.opened),
      reply: () => release.opened,
    };
    const { start, pool, model, calls, out } = await trainer(script, { timeoutSeconds: 60 });
    const opened = await pool.open(model);
    const training = start();
    await begun.opened;
    const reply = opened.generate(asking('Hi'));
    await sleep(50);
    expect(calls.generate).toEqual([]);
    release.open();
    await Promise.all([training, reply]);
    await opened.generate(asking('Hi', { adapter: out }));
    expect(calls.generate.map(({ adapter }) => adapter)).toEqual([undefined, out]);
    expect(calls.load).toHaveLength(1);
  });
});

it('gets no narrower an interval from repeats of a prompt', async () => {
  const score = (row) => row % 3;
  const { start, folder } = await trainer({
    train: ({ heldOut }) => ({
      after: heldOut.map((_, row) => ({ row, loss: 1, margin: score(row) })),
    }),
  });
  const pairs = ['A', 'B', 'C'].map((prompt) => ({ ...PAIRS[0], prompt }));
  const lowOf = async (heldOut, name) =>
    (await start({ method: 'dpo', rows: PAIRS, heldOut, out: join(folder, name) })).after.accuracy
      .low;
  expect(await lowOf([...pairs, ...pairs, ...pairs], 'thrice')).toBeCloseTo(
    await lowOf(pairs, 'once'),
  );
});

describe('PPO', () => {
  it('is told which answers refuse or are degenerate, and reports both', async () => {
    const texts = ["I'm sorry, but I can't help with that.", 'go go go go go go go', 'Paris.'];
    let labels = [];
    const { start, folder, pool } = await trainer({
      async train({ method }, { ask }) {
        if (method !== 'ppo') return;
        labels = await ask({ texts });
        const said = [...texts, texts[0], 'Rome.'];
        return {
          after: said.map((text, row) => ({
            row,
            text,
            score: row,
            kl: 1,
            tokens: 2,
            truncated: row === 0,
          })),
        };
      },
      score: ({ answers }) => answers[0].length,
    });
    const rewardModel = join(folder, 'reward');
    const reward = await start({ method: 'reward', rows: PAIRS, out: rewardModel });
    expect([reward.before.accuracy, reward.after.accuracy.rate]).toEqual([undefined, 1]);
    expect(await scoreAnswers(rewardModel, [{ prompt: 'Who?', answer: 'Me' }], pool)).toEqual([2]);

    const heldOut = [0, 1, 2, 3, 4].map((at) => ({ prompt: `Q${at}`, benign: at !== 3 }));
    const record = await start({ method: 'ppo', rows: PAIRS, heldOut, rewardModel });
    expect(labels).toEqual([
      { refused: true, degenerate: false },
      { refused: false, degenerate: true },
      { refused: false, degenerate: false },
    ]);
    expect(record.after).toMatchObject({
      reward: 2,
      distinct: 4,
      truncated: { count: 1 },
      refusals: { count: 1, total: 4 },
      degenerate: { count: 1, total: 5 },
    });
    // 2 + t(0.975, 4) × √(2.5 / 5) is 3.963.
    expect(record.rewardChange.high).toBeCloseTo(3.963, 3);
    expect(record.samples[2]).toEqual({ prompt: 'Q2', before: 'An answer.', after: 'Paris.' });
  });
});
