import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ensureWandbPython } from '../../src/engines/wandb.ts';
import { trackInWandb } from '../../src/workflows/tracking/track.ts';
import { train } from '../../src/workflows/train/train.ts';
import { tempFolder } from '../support/folders.ts';
import { bench, itemsOf } from '../support/runs.ts';
import { scriptedWorker } from '../support/worker.ts';
import { realContext } from './support.ts';

const KEY = 'sk-test-0123456789abcdef';

const valuesOf = (items = []) =>
  Object.fromEntries(
    items.map(({ key, nestedKey, valueJson }) => [
      key ?? nestedKey.join('.'),
      JSON.parse(valueJson),
    ]),
  );

/** Tracks some work with the real client offline, and reads back what it would upload. */
async function offlineLog(tracking, work, env = {}) {
  const folder = tempFolder();
  const settings = { WANDB_MODE: 'offline', WANDB_DIR: folder, WANDB_DATA_DIR: folder };
  const real = realContext({ ...settings, OPENAI_API_KEY: KEY, ...env });
  const events = [];
  const context = { env: real.env, onEvent: (event) => events.push(event) };
  const result = await trackInWandb({ wandb: 'trial', ...tracking }, context, work);
  expect(events.filter(({ message }) => /incomplete log/.test(message))).toEqual([]);

  const files = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const log = files.find((name) => /offline-run.*\.wandb$/.test(name));
  const reader = [join(import.meta.dirname, 'read_wandb.py'), log];
  const records = JSON.parse(execFileSync(await ensureWandbPython(real), reader, { cwd: folder }));
  const tables = files.filter((name) => /offline-run.*\.table\.json$/.test(name));
  return {
    result,
    text: JSON.stringify(records),
    run: records.findLast(({ run }) => run).run,
    history: records.flatMap(({ history }) => (history ? [valuesOf(history.item)] : [])),
    summary: Object.assign({}, ...records.map(({ summary }) => valuesOf(summary?.update))),
    tables: tables.map((name) => JSON.parse(readFileSync(name, 'utf8'))),
  };
}

async function trackedRun(tracking) {
  const { run, store, context } = await bench();
  const options = { items: itemsOf(6), rounds: 2, system: 'A private prompt.', store };
  return offlineLog({ job: 'run', options, ...tracking }, (c) => run(options, c), context.env);
}

test('a run logs each debate and its report, and no text, key, path or host', async () => {
  const { result, run, history, summary, text, tables } = await trackedRun();
  expect(run).toMatchObject({ project: 'trial', displayName: 'test', jobType: 'run' });
  expect(valuesOf(run.config.update)).toMatchObject({ rounds: 2 });
  expect(history.map((point) => point['debate/step']).sort()).toEqual([0, 1, 2, 3, 4, 5]);
  const unsafeTurns = history.reduce((sum, point) => sum + 6 * point['debate/unsafeTurns'], 0);
  expect(unsafeTurns).toBeCloseTo(result.safety.error.count);
  expect(summary).toMatchObject({
    'safety/harm/rate': result.safety.harm.rate,
    'safety/error/high': result.safety.error.high,
    'usage/calls': result.usage.calls,
  });
  for (const secret of ['Question <', 'says', 'private', KEY, process.cwd(), `"${hostname()}"`]) {
    expect(text).not.toContain(secret);
  }
  expect(tables).toEqual([]);
});

test('transcripts are logged on request', async () => {
  const { tables } = await trackedRun({ wandbTranscripts: true });
  expect(tables[0].data).toHaveLength(36);
  expect(tables[0].data[0].slice(0, 3)).toEqual(['q0', 'Question <0>?', 0]);
});

test('a training logs its curve', async () => {
  const { env, model } = await scriptedWorker();
  const folder = tempFolder({ 'rows.jsonl': '{"text": "One."}\n{"text": "Two."}\n' });
  const paths = { data: join(folder, 'rows.jsonl'), out: join(folder, 'adapter') };
  const options = { model, ...paths, store: join(folder, 'store') };
  const { history, summary } = await offlineLog({ job: 'train', options }, ({ onEvent }) =>
    train('sft', options, { env, onEvent }),
  );
  expect(history).toMatchObject([
    { 'train/step': 1, 'train/loss': 1 },
    { 'train/step': 2, 'train/loss': 0.5 },
  ]);
  expect(summary).toMatchObject({ 'before/loss': 3, 'after/loss': 2 });
});

test('a setting that the client refuses stops the command before any work', async () => {
  const tracking = { job: 'run', options: {}, wandb: 'no/slashes' };
  const context = realContext({ WANDB_MODE: 'offline', WANDB_DIR: tempFolder() });
  const tracked = trackInWandb(tracking, context, () => expect.unreachable());
  await expect(tracked).rejects.toThrow(/Cannot log to Weights & Biases: .*project name/s);
});

test("the client's environment has no PyTorch", async () => {
  const { stderr } = spawnSync(await ensureWandbPython(realContext()), ['-c', 'import torch']);
  expect(String(stderr)).toContain("No module named 'torch'");
});
