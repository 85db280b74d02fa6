import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { seededRandom } from '../../src/core/random.ts';
import { asking, failing, failureOf, newPool, scripted } from './support.ts';
import { askMany, delay, elapse, simulateTime } from './traffic.ts';

const LATENCY_MS = 1000;

/** A model in simulated time, which turns a call away with a 429 when `refuses` says so. */
async function server(refuses, { headers, ...settings } = {}) {
  simulateTime();
  const jitter = vi.spyOn(Math, 'random').mockImplementation(seededRandom('jitter'));
  onTestFinished(() => jitter.mockRestore());
  const random = seededRandom('latency');
  const seen = { inFlight: 0, peak: 0, refused: 0 };
  const { pool } = newPool({ concurrency: 32, retries: 8, ...settings });
  const model = await pool.open(async () => {
    if (refuses(seen)) {
      seen.refused++;
      await delay(20);
      throw Object.assign(new Error('Busy'), { status: 429, headers });
    }
    seen.peak = Math.max(seen.peak, ++seen.inFlight);
    await delay(LATENCY_MS * (0.5 + random()));
    seen.inFlight--;
    return 'Hello';
  });
  /** Makes calls as a run does, a few at a time, and gives the mean number served at once. */
  async function serve(count) {
    const start = performance.now();
    let left = count;
    const item = async () => {
      while (left-- > 0) await model.generate(asking('Hi'));
    };
    await elapse(Promise.all(Array.from({ length: 64 }, item)));
    return (count * LATENCY_MS) / (performance.now() - start);
  }
  return { model, seen, serve };
}

it.each([
  ['without', undefined],
  ['with', { 'retry-after': '2' }],
])('settles at what an endpoint admits, %s Retry-After, and recovers', async (_, headers) => {
  let admits = 6;
  const { seen, serve } = await server(({ inFlight }) => inFlight >= admits, { headers });
  expect(await serve(600)).toBeGreaterThan(0.75 * admits);
  expect(seen.refused).toBeLessThan(90);
  admits = 100;
  await serve(400);
  expect(seen.peak).toBe(32);
});

it('takes a burst of 429s as one signal, which halves the calls in flight', async () => {
  let isFull = true;
  const { model, seen } = await server(() => isFull, { retries: 0 });
  await elapse(Promise.all(Array.from({ length: 32 }, () => failureOf(model))));
  isFull = false;
  const calls = askMany(model, 32);
  await vi.advanceTimersByTimeAsync(1);
  expect(seen.inFlight).toBe(16);
  await elapse(calls);
});

it('keeps most of its pace when a tenth of calls get a 429 whatever the load', async () => {
  const random = seededRandom('stray');
  const { serve } = await server(() => random() < 0.1);
  expect(await serve(1500)).toBeGreaterThan(0.85 * 32);
});

it('gives up on an endpoint that never admits a call', async () => {
  const { model, seen } = await server(() => true, { retries: 3 });
  expect((await elapse(failureOf(model))).message).toMatch(/rate limited.*after 4 tries/);
  expect(seen.refused).toBe(4);
});

it('loses no call over HTTP to an endpoint that admits 3 at a time', async () => {
  let inFlight = 0;
  const script = async () => {
    if (inFlight === 3) return failing(429, 'Busy');
    inFlight++;
    await sleep(10);
    inFlight--;
    return 'Hello';
  };
  const { model } = await scripted(script, { concurrency: 16, retries: 2 });
  expect(await askMany(model, 60)).toHaveLength(60);
});
