import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { callQueue } from '../../src/models/local/call-queue.ts';
import { freeCores } from '../../src/models/local/free-cores.ts';
import { replyLimit } from '../../src/models/local/generate.ts';
import { countSequences } from '../../src/models/local/sequences.ts';
import { sharedPool } from '../../src/models/local/shared-pool.ts';
import { Steps } from '../../src/models/local/steps.ts';
import { withTimeout } from '../../src/models/wrappers/timeout.ts';

test.each([
  [1950, 2, 2],
  [1330, 2, 1],
  [100, 2, 1],
  [16_000, 8, 8],
])('%i ms of CPU a second under a limit of %i is %i threads', (availableMs, limit, threads) => {
  expect(freeCores({ atMs: 0, availableMs: 0 }, { atMs: 1000, availableMs }, limit)).toBe(threads);
});

test('a reply ends before the context does, and a prompt must leave it room', () => {
  expect(replyLimit(100, 50, 4096)).toBe(50);
  expect(replyLimit(3000, 2000, 4096)).toBe(1094);
  expect(replyLimit(3000, undefined, 4096)).toBe(1094);
  expect(replyLimit(4080, 10, 4096)).toBe(10);
  expect(() => replyLimit(4080, 100, 4096)).toThrow(expect.objectContaining({ fault: 'context' }));
});

test.each([
  [4, 168e6, 2e9, 5],
  [1, 168e6, 2e9, 2],
  [8, 168e6, 2e9, 6],
  [4, 537e6, 17e9, 5],
  [4, 805e6, 17e9, 3],
  [4, 3e9, 8e9, 1],
  [1000, 1, 8e9, 128],
])('%i calls at once, at %i bytes each in %i, get %i sequences', (calls, each, memory, count) => {
  expect(countSequences(calls, each, memory)).toBe(count);
});

/** Calls that take steps, and a log of the steps that ran together. */
function stepping() {
  const steps = new Steps();
  const batches = [];
  let running = 0;
  const take = (model, kind, name, options?) => {
    const work = async () => {
      if (running++ === 0) batches.push('');
      batches[batches.length - 1] += name;
      await setTimeout(2);
      running--;
    };
    return steps.take(model, kind, work, options);
  };
  const call = async (model, name, tokens) => {
    await take(model, 'read', name.toUpperCase());
    for (let token = 0; token < tokens; token++) await take(model, 'write', name);
  };
  return { steps, batches, take, call };
}

test('prompts are read one by one, and then each model writes a token of all its replies', async () => {
  const { batches, call } = stepping();
  const [debater, judge] = [{}, {}];
  await Promise.all([
    call(debater, 'a', 1).then(() => call(debater, 'c', 1)),
    call(debater, 'b', 3),
    call(judge, 'j', 2),
  ]);
  expect(batches).toEqual(['A', 'B', 'J', 'ab', 'C', 'j', 'bc', 'j', 'b']);
});

test('a step that is aborted or fails leaves the others to run', async () => {
  const { steps, batches, take } = stepping();
  const model = {};
  const controller = new AbortController();
  const reading = take(model, 'read', 'A');
  const dropped = take(model, 'write', 'b', { signal: controller.signal });
  const failing = steps.take(model, 'write', () => {
    throw new Error('closed');
  });
  const writing = take(model, 'write', 'c');
  controller.abort(new Error('stop'));
  await expect(dropped).rejects.toThrow('stop');
  expect(batches).toEqual([]);
  await Promise.all([reading, expect(failing).rejects.toThrow('closed'), writing]);
  expect(batches).toEqual(['A', 'c']);
});

test("a timeout counts a call's own steps, and not its wait for another's", async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const steps = new Steps();
  const queue = callQueue(2);
  const generate = ({ kind, stepMs }, options) =>
    queue.run(async () => {
      for (const ms of stepMs) {
        await steps.take(queue, kind, async () => vi.advanceTimersByTime(ms), options);
      }
      return 'done';
    }, options);
  const model = withTimeout({ name: 'local:x', generate }, 1);
  const outcomes = await Promise.all(
    [
      { kind: 'write', stepMs: [300, 300, 300] },
      { kind: 'read', stepMs: [900] },
      { kind: 'read', stepMs: [900] },
      { kind: 'read', stepMs: [600, 600] },
    ].map((request) => model.generate(request).catch(({ message }) => message)),
  );
  expect(outcomes).toEqual(['done', 'done', 'done', expect.stringContaining('timed out')]);
});

test('an abort drops a waiting task at once, but never lets two tasks overlap', async () => {
  const queue = callQueue(1);
  const controller = new AbortController();
  const events = [];
  const task = (name) => async () => {
    events.push(`${name} starts`);
    await setTimeout(20);
    events.push(`${name} ends`);
  };
  const calls = [
    queue.run(task('running'), { signal: controller.signal }),
    queue.run(task('waiting'), { signal: controller.signal }).catch(() => events.push('dropped')),
    queue.run(task('next')),
  ];
  controller.abort();
  await Promise.all(calls);
  expect(events).toEqual(['running starts', 'dropped', 'running ends', 'next starts', 'next ends']);
});

test('a shared value opens once and is disposed of with its last lease', async () => {
  const dispose = vi.fn();
  const open = vi.fn(async () => 'weights');
  const lease = sharedPool(dispose);
  await expect(lease('key', () => Promise.reject(new Error('first try')))).rejects.toThrow('first');
  const [first, second] = await Promise.all([lease('key', open), lease('key', open)]);
  await first.release();
  await first.release();
  expect(dispose).not.toHaveBeenCalled();
  await second.release();
  expect(open).toHaveBeenCalledOnce();
  expect(dispose).toHaveBeenCalledExactlyOnceWith('weights');
});
