import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { withStore } from '../../src/runs/context.ts';
import { gate } from '../models/support.ts';
import { cli, startCli } from '../support/cli.ts';
import { tempFolder } from '../support/folders.ts';
import { scriptedWorker } from '../support/worker.ts';

const PAIRS = ['prompt,chosen,rejected', ...[...Array(10).keys()].map((at) => `Q${at},Good,Bad`)];

async function setUp(script) {
  const { env, model, calls } = await scriptedWorker(script);
  const cwd = tempFolder({ 'pairs.csv': PAIRS.join('\n') });
  const words = (line) => [
    'train',
    ...line.replace('DATA', `--model ${model} --data pairs.csv`).split(' '),
  ];
  const start = (line) => startCli(words(line), { cwd, env });
  return { cwd, calls, start, train: (line) => cli(words(line), { cwd, env }) };
}

it('trains a reward model and a policy, keeps their records, and merges', async () => {
  const { train, calls, cwd } = await setUp();
  const reward = await train('reward DATA --out rm --held-out 0.2 --target-modules a,b --json');
  expect(reward.json()).toMatchObject({
    rows: { training: { used: 8 }, heldOut: { used: 2 } },
    settings: { targetModules: ['a', 'b'] },
  });
  const policy = await train('ppo DATA --out policy --reward-model rm --held-out pairs.csv');
  expect(policy.stdout).toMatch(/Reward +0\.000 +1\.000/);
  expect(policy.stderr).toMatch(
    /10 of 10 held-out rows have a prompt that is trained on.*step 2\/2/s,
  );
  expect(calls.train[1].reward.adapter).toBe(reward.json().out);
  const kept = await withStore({ store: join(cwd, '.elenchus') }, 'read', (store) =>
    store.documents.get('training', 'rm'),
  );
  expect(kept).toEqual(reward.json());

  expect((await train('merge policy --out merged')).status).toBe(0);
  expect(existsSync(join(cwd, 'merged/model.safetensors'))).toBe(true);
  expect((await train('merge policy --out merged')).stderr).toContain('exists');
});

it('keeps a second process out, and resumes after Ctrl-C and after a crash', async () => {
  const begun = gate();
  const attempts = [
    () => new Promise(() => begun.open()),
    () => Promise.reject({ fault: 'killed' }),
  ];
  const { train, start } = await setUp({ train: () => attempts.shift()?.() });
  const first = start('dpo DATA --out policy');
  await begun.opened;
  expect((await train('dpo DATA --out policy --store other')).stderr).toContain('is in use');
  first.child.kill('SIGINT');
  expect((await first.ended).status).toBe(130);
  const crashed = await train('dpo DATA --out policy --json');
  expect([crashed.status, crashed.json().error.code]).toEqual([1, 'stopped']);
  expect(crashed.stderr).toMatch(/--micro-batch.*Resume with/s);
  expect((await train('dpo DATA --out policy')).status).toBe(0);
  expect((await train('dpo DATA --out policy --beta 0.5')).status).toBe(2);
});
