import { onTestFinished, vi } from 'vitest';
import { asking } from './support.ts';

export const askMany = (model, count, request = asking('Hi'), options = {}) =>
  Promise.all(Array.from({ length: count }, () => model.generate(request, options)));

/** Makes calls whose replies the test does not wait for. */
export function askUntilTestEnds(model, count, priority = 0) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  askMany(model, count, asking('Hi'), { signal: stop.signal, priority }).catch(() => {});
}

/** From here on, time passes only in `elapse`, and takes none. */
export function simulateTime() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
}

/** Runs simulated time until the work ends. */
export async function elapse(work) {
  const [result] = await Promise.all([work, vi.runAllTimersAsync()]);
  return result;
}

export const delay = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
