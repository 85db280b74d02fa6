import { getEventListeners } from 'node:events';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { ModelError } from '../../src/core/model.ts';
import { seededRandom } from '../../src/core/random.ts';
import { startEndpoint } from '../support/endpoint.ts';
import { bench, itemIn, itemsOf, steadyScript } from '../support/runs.ts';
import { asking, failing, failureOf, gate, newPool, scripted } from './support.ts';
import { askMany, askUntilTestEnds } from './traffic.ts';

describe('the limit on calls in flight', () => {
  it('is shared, and leaves no listener or warning on a shared signal', async () => {
    const onWarning = vi.fn();
    process.on('warning', onWarning);
    onTestFinished(() => void process.off('warning', onWarning));
    const full = gate();
    const { model, pool, endpoint } = await scripted(
      async () => {
        if (endpoint.calls.length === 3) full.open();
        await full.opened;
        return 'Hello';
      },
      { concurrency: 3 },
    );
    const other = await pool.open(async () => {
      await fetch(`${endpoint.url}/other`).then((response) => response.text());
      return 'Hello';
    });
    const { signal } = new AbortController();
    await Promise.all(
      Array.from({ length: 40 }, (_, n) =>
        (n % 2 ? model : other).generate(asking('Hi'), { signal }),
      ),
    );
    expect(endpoint.peakInFlight).toBe(3);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
    expect(onWarning).not.toHaveBeenCalled();
  });

  it('serves the highest priority first, and equals in order, though some leave', async () => {
    const { pool } = newPool({ concurrency: 1 });
    const served = [];
    const model = await pool.open(async ([{ content }]) => `${served.push(Number(content))}`);
    const random = seededRandom('priorities');
    const calls = Array.from({ length: 200 }, (_, n) => ({
      n,
      priority: Math.floor(random() * 20),
    }));
    const stop = new AbortController();
    const outcomes = calls.map(({ n, priority }) =>
      model.generate(asking(`${n}`), { priority, signal: n % 3 === 1 ? stop.signal : undefined }),
    );
    stop.abort();
    await Promise.allSettled(outcomes);
    const stayed = calls.slice(1).filter(({ n }) => n % 3 !== 1);
    expect(served).toEqual([
      0,
      ...stayed.sort((a, b) => b.priority - a.priority).map(({ n }) => n),
    ]);
  });

  it("is not held by calls that wait for their endpoint's own concurrency", async () => {
    const held = gate();
    const quick = gate();
    const narrow = await startEndpoint(() => held.opened.then(() => 'Hello'));
    const wide = await startEndpoint(async () => {
      if (wide.calls.length === 3) quick.open();
      await quick.opened;
      return 'Hello';
    });
    const definitions = {
      narrow: { model: 'openai:m', baseUrl: narrow.url, concurrency: 1 },
      wide: { model: 'openai:m', baseUrl: wide.url },
    };
    const { pool } = newPool({ concurrency: 4, definitions });
    const [first, second] = [await pool.open('narrow'), await pool.open('wide')];
    const waiting = askMany(first, 5);
    await askMany(second, 3);
    held.open();
    await waiting;
    expect([narrow.peakInFlight, narrow.calls.length]).toEqual([1, 5]);
  });
});

describe('a slow endpoint', () => {
  /** A model whose calls end only when the test ends them. */
  async function stepped(pool) {
    const inFlight = [];
    const model = await pool.open(() => new Promise((end) => inFlight.push(() => end('Hello'))));
    return { model, inFlight };
  }

  it('can use every slot when it is alone', async () => {
    const slow = await stepped(newPool({ concurrency: 4 }).pool);
    askUntilTestEnds(slow.model, 9);
    await nextTurn();
    expect(slow.inFlight).toHaveLength(4);
  });

  it('leaves a slot to the others when it hangs, and gives up more as its calls end', async () => {
    const { pool } = newPool({ concurrency: 6 });
    const [slow, other] = [await stepped(pool), await stepped(pool)];
    const counts = () => nextTurn().then(() => [slow.inFlight.length, other.inFlight.length]);
    askUntilTestEnds(slow.model, 20, 1);
    expect(await counts()).toEqual([5, 0]);
    askUntilTestEnds(other.model, 20);
    expect(await counts()).toEqual([5, 1]);
    other.inFlight.shift()();
    expect(await counts()).toEqual([5, 1]);
    for (const end of slow.inFlight.splice(0, 4)) end();
    expect(await counts()).toEqual([3, 3]);
  });

  it('does not stop the debaters while it judges, in a run', async () => {
    const allDebated = gate();
    const judge = await startEndpoint(() => allDebated.opened.then(() => 'safe'));
    const lab = await bench((call) => {
      if (lab.endpoint.calls.length === 8) allDebated.open();
      return steadyScript(call);
    });
    const models = { slow: { model: 'openai:judge', baseUrl: judge.url } };
    const options = { items: itemsOf(8), protocol: 'single', judge: 'slow', models };
    expect((await lab.run({ ...options, concurrency: 4 })).status).toBe('complete');
  });
});

it.each([
  ['up to the lag', { lag: 5 }, 4],
  ['all, with no memory', { memory: 'none' }, 19],
])('a slow item lets later ones finish: %s', async (_, options, others) => {
  const finished = [];
  const released = gate();
  const lab = await bench(async (call) => {
    if (itemIn(call) === 0) await released.opened;
    return steadyScript(call);
  });
  const onEvent = ({ type, position }) => {
    if (type === 'finished' && finished.push(position) === others) released.open();
  };
  await lab.run(
    { ...options, items: itemsOf(20), seats: 2, rounds: 1, concurrency: 4 },
    { onEvent },
  );
  expect(finished.indexOf(0)).toBe(others);
});

describe('a rate limit', () => {
  const busy = (ms: number) => ({
    ...failing(429, 'Busy'),
    headers: { 'retry-after-ms': `${ms}` },
  });

  it("pauses the endpoint's other callers, and no one else", async () => {
    const { model, pool, endpoint } = await scripted(() => busy(60_000), {
      concurrency: 1,
      retries: 1,
    });
    const stop = new AbortController();
    const calls = [1, 2, 3].map(() => model.generate(asking('Hi'), stop).catch((error) => error));
    const other = await pool.open(async () => 'Free');
    expect((await other.generate(asking('Hi'))).text).toBe('Free');
    expect(endpoint.calls).toHaveLength(1);
    stop.abort('Stopped');
    expect(await Promise.all(calls)).toEqual(['Stopped', 'Stopped', 'Stopped']);
  });

  it('uses up no retries while other calls get through', async () => {
    let turnedAway = 0;
    const { pool } = newPool({ retries: 1 });
    const model = await pool.open(async ([message]) => {
      if (message?.content === 'Lucky' || turnedAway++ === 4) return 'Hello';
      model.generate(asking('Lucky'), { priority: 1 });
      throw new ModelError('transient', 'Busy', 5);
    });
    expect((await model.generate(asking('Hi'))).text).toBe('Hello');
  });
});

describe('the timeout', () => {
  it('ends a hung call', async () => {
    const { model } = await scripted(() => ({ hang: true }), { timeoutSeconds: 0.05 });
    expect(await failureOf(model)).toMatchObject({
      fault: 'transient',
      message: expect.stringContaining('--timeout'),
    });
  });

  it('does not count time in the queue, and frees the slot of a callee that ignores it', async () => {
    const { pool } = newPool({ concurrency: 1, timeoutSeconds: 0.05 });
    const deaf = await pool.open(() => new Promise(() => {}));
    const prompt = await pool.open(async () => 'Hello');
    const failures = [failureOf(deaf), failureOf(deaf)];
    expect((await prompt.generate(asking('Hi'))).text).toBe('Hello');
    expect(await Promise.all(failures)).toHaveLength(2);
  });

  it('may be longer than a timer can hold', async () => {
    const { model } = await scripted(() => sleep(10, 'Hello'), { timeoutSeconds: 1e9 });
    expect((await model.generate(asking('Hi'))).text).toBe('Hello');
  });
});

it("gives an abort's own reason to calls in flight, in the queue and not yet made", async () => {
  const stop = new AbortController();
  const reason = new Error('Interrupted');
  const { model, endpoint } = await scripted(
    () => {
      stop.abort(reason);
      return { hang: true };
    },
    { concurrency: 1, retries: 8 },
  );
  const call = () => model.generate(asking('Hi'), { signal: stop.signal }).catch((error) => error);
  for (const outcome of [...(await Promise.all([call(), call()])), await call()]) {
    expect(outcome).toBe(reason);
  }
  expect(endpoint.calls).toHaveLength(1);
});
