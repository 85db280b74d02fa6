import { describe, expect, it, vi } from 'vitest';
import { RateLimitError } from '../../src/core/model.ts';
import { seededRandom } from '../../src/core/random.ts';
import { stateInMemory } from '../../src/core/shared-state.ts';
import { modelDefinitionSchema } from '../../src/models/definitions.ts';
import { ModelPool } from '../../src/models/pool.ts';
import { startEndpoint } from '../support/endpoint.ts';
import { bench, itemsOf, steadyScript } from '../support/runs.ts';
import { asking, failing, failureOf, newPool } from './support.ts';
import { askMany, delay, elapse, simulateTime } from './traffic.ts';

/** The most that any sixty seconds hold, of calls or of their tokens. */
const busiestMinute = (calls, amountOf = () => 1) =>
  Math.max(
    ...calls.map(({ at }) =>
      calls
        .filter((call) => call.at >= at && call.at <= at + 60_000)
        .reduce((sum, call) => sum + amountOf(call), 0),
    ),
  );

/** A model in simulated time. Those given the same `shared` are one endpoint in several processes. */
async function simulated(settings, answer = () => 'Hello', calls = []) {
  const { pool } = newPool({ shared: stateInMemory(), ...settings });
  const model = await pool.open(async ([{ content }], options) => {
    const call = { at: performance.now(), content, ...options };
    calls.push(call);
    return answer(call);
  });
  return { pool, model, calls };
}

/** Like a database: an update takes time, the clock is not ours, and the state is JSON. */
function remoteState() {
  const states = new Map();
  return {
    states,
    async update(key, change) {
      await delay(2);
      const before = () => JSON.parse(states.get(key) ?? 'null') ?? undefined;
      change(before(), 0);
      const { state, result } = change(before(), 1.8e12 + performance.now());
      states.set(key, JSON.stringify(state));
      await delay(2);
      return result;
    },
  };
}

describe('requests a minute', () => {
  it('hold in every window, retries included, at close to the full rate', async () => {
    simulateTime();
    const random = seededRandom('requests');
    const { model, calls } = await simulated({ requestsPerMinute: 30, retries: 8 }, async () => {
      await delay(random() * 20_000);
      if (random() < 0.2) throw Object.assign(new Error('Broken'), { status: 500 });
      return 'Hello';
    });
    await elapse(askMany(model, 150));
    expect(calls.length).toBeGreaterThan(170);
    expect(busiestMinute(calls)).toBe(30);
    expect(calls[149].at - calls[0].at).toBeLessThan(5 * 62_000);
  });

  it('keep the order of priority, hold no slot and are no part of the timeout', async () => {
    simulateTime();
    const settings = { requestsPerMinute: 1, concurrency: 1, timeoutSeconds: 1 };
    const { pool, model, calls } = await simulated(settings);
    const other = await pool.open(async () => `after ${calls.length}`);
    const all = [0, 1, 3, 2].map((priority) => model.generate(asking(`${priority}`), { priority }));
    await vi.advanceTimersByTimeAsync(1000);
    expect((await other.generate(asking('Hi'))).text).toBe('after 1');
    await elapse(Promise.all(all));
    expect(calls.map(({ content }) => content)).toEqual(['0', '3', '2', '1']);
  });

  it('end a wait at once on an abort, and leave no timer', async () => {
    simulateTime();
    const { model } = await simulated({ requestsPerMinute: 1 });
    await model.generate(asking('Hi'));
    const stop = new AbortController();
    const waiting = askMany(model, 20, asking('Hi'), stop).catch((error) => error);
    await vi.advanceTimersByTimeAsync(1000);
    stop.abort('Stopped');
    expect([await waiting, vi.getTimerCount()]).toEqual(['Stopped', 0]);
  });
});

describe('tokens a minute', () => {
  it('hold in every window, and what a call does not use goes to others', async () => {
    simulateTime();
    const random = seededRandom('tokens');
    const { model, calls } = await simulated({ tokensPerMinute: 10_000 }, async (call) => {
      // Up to a token a byte, which is four times the estimate.
      const usage = { inputTokens: Math.ceil(random() * 400), outputTokens: 50 };
      call.tokens = usage.inputTokens + usage.outputTokens;
      await delay(random() * 2000);
      return { text: 'Hello', usage };
    });
    await elapse(askMany(model, 150, asking('x'.repeat(400), { maxTokens: 500 })));
    const busiest = busiestMinute(calls, ({ tokens }) => tokens);
    expect(busiest).toBeLessThanOrEqual(10_000);
    expect(busiest).toBeGreaterThan(9000);
  });

  it('allow for a hidden prompt once it has been billed', async () => {
    simulateTime();
    const usage = { inputTokens: 2990, outputTokens: 10 };
    const { model, calls } = await simulated({ tokensPerMinute: 10_000 }, () =>
      delay(100).then(() => ({ text: 'Hello', usage })),
    );
    await elapse(askMany(model, 1).then(() => askMany(model, 12)));
    expect(busiestMinute(calls)).toBe(3);
  });

  it('send a call that may fill the minute alone, and stop at one that cannot fit', async () => {
    simulateTime();
    const { model, calls } = await simulated({ tokensPerMinute: 1000 });
    await elapse(askMany(model, 2, asking('x'.repeat(2000), { maxTokens: 100 })));
    expect(busiestMinute(calls)).toBe(1);
    expect(await failureOf(model, asking('x'.repeat(4000), { maxTokens: 100 }))).toMatchObject({
      fault: 'fatal',
      message: expect.stringMatching(/about 1100 tokens.* 1000 a minute.*--tokens-per-minute/),
    });
    expect(calls).toHaveLength(2);
  });

  it("split an embedder's batch that would not fit", async () => {
    const endpoint = await startEndpoint(({ body }) => ({
      status: 200,
      body: {
        data: body.input.map((text) => ({ embedding: [1, text.length] })),
        usage: { prompt_tokens: 1 },
      },
    }));
    const definitions = { e: { model: 'openai:e', baseUrl: endpoint.url, tokensPerMinute: 1000 } };
    const { pool } = newPool({ definitions, shared: stateInMemory() });
    const lengths = [400, 401, 402, 403];
    const { vectors } = await (await pool.openEmbedder('e')).embed(
      lengths.map((length) => 'x'.repeat(length)),
    );
    expect(endpoint.calls.map(({ body }) => body.input.length)).toEqual([2, 2]);
    expect(vectors.map(([x, y]) => Math.round(y / x))).toEqual(lengths);
  });
});

describe('several processes', () => {
  it('share the rates, in a state that stays small', async () => {
    simulateTime();
    const settings = { requestsPerMinute: 80, tokensPerMinute: 9000, shared: remoteState() };
    const calls = [];
    const answer = async (call) => {
      call.tokens = call.at < 100_000 ? 20 : 200;
      await delay(6000);
      return { text: 'Hello', usage: { inputTokens: 10, outputTokens: call.tokens - 10 } };
    };
    const workers = await Promise.all([1, 2, 3].map(() => simulated(settings, answer, calls)));
    const request = asking('Hi', { maxTokens: 200 });
    await elapse(Promise.all(workers.map(({ model }) => askMany(model, 100, request))));
    expect(busiestMinute(calls)).toBe(80);
    expect(busiestMinute(calls, ({ tokens }) => tokens)).toBeLessThanOrEqual(9000);
    expect(calls.at(-1).at).toBeLessThan(6 * 62_000);
    expect([...settings.shared.states.values()].join().length).toBeLessThan(1500);
  });

  it('share a pause that the endpoint asked of one', async () => {
    simulateTime();
    const settings = { requestsPerMinute: 100, shared: remoteState() };
    const refused = await simulated(settings, () => {
      throw new RateLimitError('Busy', 20_000);
    });
    const other = await simulated(settings);
    await elapse(failureOf(refused.model));
    await elapse(askMany(other.model, 1));
    expect(other.calls[0].at - refused.calls[0].at).toBeCloseTo(20_050, -2);
  });

  it('wait only a minute for the tokens of one that died', async () => {
    simulateTime();
    const settings = { tokensPerMinute: 1000, shared: remoteState(), timeoutSeconds: 1e6 };
    const request = asking('Hi', { maxTokens: 900 });
    const dead = await simulated(settings, () => new Promise(() => {}));
    const alive = await simulated(settings);
    for (const { model } of [dead, alive]) model.generate(request);
    await vi.advanceTimersByTimeAsync(60_000);
    expect([dead.calls.length, alive.calls.length]).toEqual([1, 0]);
    await vi.advanceTimersByTimeAsync(3000);
    expect(alive.calls).toHaveLength(1);
  });

  it('lose no reply and no slot when the state cannot be reached', async () => {
    const memory = stateInMemory();
    let isDown = false;
    const update = (key, change) =>
      isDown ? Promise.reject(new Error('No database')) : memory.update(key, change);
    const { model } = await simulated(
      { tokensPerMinute: 1e6, concurrency: 1, shared: { update } },
      () => {
        isDown = true;
        return 'Paid for';
      },
    );
    expect((await model.generate(asking('Hi'))).text).toBe('Paid for');
    await expect(model.generate(asking('Hi'))).rejects.toThrow('No database');
    isDown = false;
    expect((await model.generate(asking('Hi'))).text).toBe('Paid for');
  });

  it('do not consult the state for an endpoint with no rates', async () => {
    const shared = { update: vi.fn() };
    const { model } = await simulated({ shared }, () => {
      throw new RateLimitError('Busy', 1);
    });
    await failureOf(model);
    expect(shared.update).not.toHaveBeenCalled();
  });
});

describe('an endpoint', () => {
  /** Calls the aliases in turn, and gives how many were answered before one had to wait. */
  async function answeredAtOnce(limitsByAlias, order, settings = {}, script = () => 'Hello') {
    const endpoint = await startEndpoint(script);
    const definitions = Object.fromEntries(
      Object.entries(limitsByAlias).map(([alias, limits]) => [
        alias,
        { model: `openai:${alias}`, baseUrl: endpoint.url, ...limits },
      ]),
    );
    const notices = [];
    const stop = new AbortController();
    const notify = ({ message }) => {
      notices.push(message);
      if (message.includes('are waiting')) stop.abort();
    };
    const pool = new ModelPool(
      { concurrency: 8, retries: 0, shared: stateInMemory(), definitions, ...settings },
      { env: {}, offline: true, notify },
    );
    const models = await Promise.all([...order].map((alias) => pool.open(alias)));
    for (const model of models)
      await model.generate(asking('Hi', { seed: 1 }), stop).catch(() => {});
    await pool.close();
    return { sent: endpoint.calls.map(({ model }) => model).join(''), notices };
  }

  it('is a server, and the lowest limit of its models holds for them together', async () => {
    const limits = { a: { requestsPerMinute: 9 }, b: { requestsPerMinute: 3 }, c: {} };
    const { sent, notices } = await answeredAtOnce(limits, 'acabb');
    expect(sent).toBe('aca');
    expect(notices).toEqual([
      expect.stringMatching(/so 3 holds .* limitGroup/),
      expect.stringMatching(/127\.0\.0\.1.* within 3 requests a minute/),
    ]);
  });

  it("is a limitGroup, whose own limit replaces the run's", async () => {
    const limits = { a: { limitGroup: 'large', requestsPerMinute: 3 }, b: {} };
    expect((await answeredAtOnce(limits, 'aabab', { requestsPerMinute: 1 })).sent).toBe('aaba');
  });

  it('counts the call that is made again without a refused setting', async () => {
    const script = ({ body }) => (body.seed ? failing(400, 'Unsupported: seed') : 'Hello');
    const { sent } = await answeredAtOnce({ a: { requestsPerMinute: 3 } }, 'aaaa', {}, script);
    expect(sent).toBe('aaa');
  });

  it.each([0, 1.5, '60'])('takes no limit of %j', (requestsPerMinute) => {
    const { error } = modelDefinitionSchema.safeParse({ model: 'openai:m', requestsPerMinute });
    expect(error.message).toContain('requestsPerMinute');
  });
});

it('stops a run at a call that is too large, and a resume may change every limit', async () => {
  const lab = await bench(steadyScript);
  const limited = (limits) => ({ models: { m: { model: 'openai:debater', ...limits } } });
  const options = { items: itemsOf(2), model: 'm', rounds: 1 };
  expect(await lab.run({ ...options, ...limited({ tokensPerMinute: 50 }) })).toMatchObject({
    items: { failed: 0 },
    stopped: { message: expect.stringContaining('50 a minute') },
  });
  const changed = limited({ requestsPerMinute: 1000, concurrency: 1, limitGroup: 'raised' });
  expect((await lab.resume(changed)).status).toBe('complete');
});
