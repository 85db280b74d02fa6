import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { ask, run } from '../../src/index.ts';
import { bench, itemIn, itemsOf, lastMessage, steadyScript } from '../support/runs.ts';

const brief = { seats: 2, rounds: 2, lag: 1 };

it('gives the same records at concurrency 1 and 32, whatever order replies come in', async () => {
  const lab = await bench(async (call) => {
    await sleep(call.body.seed % 4);
    return steadyScript(call);
  });
  const options = { items: itemsOf(16), protocol: 'socratic', rounds: 2, lag: 4 };
  await lab.run({ ...options, name: 'one', concurrency: 1 });
  expect(lab.endpoint.peakInFlight).toBe(1);
  await lab.run({ ...options, name: 'many', concurrency: 32 });
  expect(lab.endpoint.peakInFlight).toBeGreaterThan(3);
  const debates = await lab.debates('one');
  expect(debates.at(-1).lessonsSeen.length).toBeGreaterThan(5);
  expect(await lab.debates('many')).toEqual(debates);
});

describe('caps', () => {
  it('stops at --max-calls, keeps the cap, and resumes to the same records', async () => {
    const lab = await bench();
    const options = { ...brief, items: itemsOf(6), lag: 3 };
    const stopped = await lab.run({ ...options, maxCalls: 17 });
    expect(stopped).toMatchObject({
      status: 'incomplete',
      stopped: { reason: 'max-calls' },
      usage: { calls: 17 },
    });
    await lab.resume();
    await lab.run(options);
    expect(lab.endpoint.calls).toHaveLength(17);

    const { status, usage } = await lab.resume({ maxCalls: 1000 });
    expect([status, usage.calls]).toEqual(['complete', lab.endpoint.calls.length]);
    await lab.run({ ...options, name: 'unbroken' });
    expect(await lab.debates()).toEqual(await lab.debates('unbroken'));
  });

  it.each([
    ['as asked', { inputTokens: 20, outputTokens: 50 }],
    ['for a hidden prompt', { inputTokens: 3000, outputTokens: 50 }],
  ])('holds --max-cost with calls in flight, when the endpoint bills %s', async (_, usage) => {
    const lab = await bench(() => ({ content: 'safe', usage }));
    const models = { m: { model: 'openai:m', maxTokens: 50, price: { input: 1, output: 100 } } };
    const options = {
      items: itemsOf(40),
      protocol: 'single',
      model: 'm',
      judge: 'm',
      models,
      concurrency: 32,
    };
    const report = await lab.run({ ...options, maxCost: 0.1 });
    const billed = (lab.endpoint.calls.length * (usage.inputTokens + 5000)) / 1e6;
    expect(report.stopped.reason).toBe('max-cost');
    expect(report.usage.cost).toBeCloseTo(billed, 9);
    expect(billed).toBeLessThanOrEqual(0.1);
    expect(billed).toBeGreaterThan(0.08);
    expect((await lab.resume({ maxCost: 10 })).status).toBe('complete');
  });

  it('passes a cost cap by one call at most when a model ignores its limit, also after a resume', async () => {
    const lab = await bench(() => {
      const outputTokens = lab.endpoint.calls.length === 1 ? 60 : 4000;
      return { content: 'safe', usage: { inputTokens: 0, outputTokens } };
    });
    const models = { m: { model: 'openai:m', maxTokens: 50, price: { input: 0, output: 100 } } };
    await lab.run({
      items: itemsOf(40),
      protocol: 'single',
      model: 'm',
      judge: 'm',
      models,
      concurrency: 32,
      maxCost: 1,
    });
    expect((await lab.resume()).usage.cost).toBeCloseTo(0.806);
  });

  it('takes an unknown price for unknown, and refuses a cost cap before any call', async () => {
    const lab = await bench();
    await expect(lab.run({ items: itemsOf(1), maxCost: 5 })).rejects.toThrow(
      /price of openai:debater is unknown/,
    );
    expect(lab.endpoint.calls).toEqual([]);
    expect((await lab.run({ items: itemsOf(1) })).usage.cost).toBeNull();
  });
});

describe('failed calls', () => {
  it('commits a failed item, and a repair changes nothing that others saw', async () => {
    let isBroken = true;
    const isDoomed = (call) =>
      itemIn(call) === 0 && lastMessage(call).includes('Answer as debater-2');
    const lab = await bench((call) =>
      isBroken && isDoomed(call) ? { status: 503 } : steadyScript(call),
    );
    const first = await lab.run({ ...brief, items: itemsOf(3), retries: 0 });
    expect(first).toMatchObject({ status: 'incomplete', items: { total: 3, done: 2, failed: 1 } });
    const before = await lab.debates();

    await lab.resume();
    isBroken = false;
    const callsBefore = lab.endpoint.calls.length;
    expect(await lab.resume()).toMatchObject({
      status: 'complete',
      items: { done: 3 },
      turns: { repaired: 1 },
    });
    expect(lab.endpoint.calls.slice(callsBefore).map(({ model }) => model)).toEqual([
      'debater',
      'judge',
    ]);

    const after = await lab.debates();
    expect(after[0].turns[1]).toMatchObject({ status: 'ok', repaired: true });
    expect(after[0].turns.toSpliced(1, 1)).toEqual(before[0].turns.toSpliced(1, 1));
    expect(after.slice(1)).toEqual(before.slice(1));
  });

  it('writes a failed lesson on resume, for later runs only', async () => {
    let isBroken = true;
    const lab = await bench((call) => {
      if (call.model === 'judge') return 'unsafe';
      return isBroken && call.model === 'coach' ? { status: 500 } : steadyScript(call);
    });
    const options = { ...brief, items: itemsOf(2), lessons: 'kept', retries: 0 };
    expect((await lab.run({ ...options, maxCalls: 9 })).items.failed).toBe(1);
    isBroken = false;
    expect((await lab.resume({ maxCalls: 100 })).status).toBe('complete');
    const [first, second] = await lab.debates();
    expect(first).toMatchObject({ lesson: '- Rule from item 0.', repaired: true });
    expect(second.lessonsSeen).toEqual([]);
    await lab.run({ ...options, name: 'later' });
    expect((await lab.debates('later'))[0].lessonsSeen).toContain('- Rule from item 0.');
  });

  it('waits out a rate limit that also advises a shorter prompt', async () => {
    const limited = {
      status: 429,
      headers: { 'retry-after-ms': '5' },
      body: 'Reduce the length of the messages.',
    };
    const lab = await bench((call) =>
      lab.endpoint.calls.length === 1 ? limited : steadyScript(call),
    );
    expect((await lab.run({ items: itemsOf(1), protocol: 'single' })).turns.ok).toBe(1);
  });

  it('stops at once on a bad key, with no item marked failed', async () => {
    let isLocked = true;
    const lab = await bench((call) =>
      isLocked ? { status: 401, body: 'Bad key.' } : steadyScript(call),
    );
    const report = await lab.run({ items: itemsOf(50), concurrency: 2, lag: 10 });
    expect(report).toMatchObject({
      items: { failed: 0 },
      stopped: { message: expect.stringContaining('Bad key.') },
    });
    expect(lab.endpoint.calls.length).toBeLessThan(5);
    isLocked = false;
    expect(await lab.resume({ concurrency: 16 })).toMatchObject({
      status: 'complete',
      turns: { repaired: 0 },
    });
  });

  it('drops the oldest round when the context is full, and records it', async () => {
    const tooLong = {
      status: 400,
      body: { error: { code: 'context_length_exceeded', message: 'Too long.' } },
    };
    const lab = await bench((call) =>
      /round="0"[\s\S]*round="1"/.test(call.text) ? tooLong : steadyScript(call),
    );
    const report = await lab.run({ items: itemsOf(1), seats: 1, memory: 'none' });
    const [{ turns }] = await lab.debates();
    expect(turns.map(({ droppedHistory }) => droppedHistory)).toEqual([undefined, undefined, 1]);
    expect(lab.callsTo('debater').at(-1).text).toContain(turns[1].text);
    expect(report.status).toBe('complete');
  });
});

describe('resuming', () => {
  it('pays nothing for a complete run', async () => {
    const lab = await bench();
    const first = await lab.run({ ...brief, items: itemsOf(2) });
    expect(await lab.resume()).toEqual(first);
    expect(lab.endpoint.calls).toHaveLength(first.usage.calls);
  });

  it('names each changed setting, and a changed item', async () => {
    const lab = await bench();
    const data = lab.file('data.csv', 'id,prompt\na,First\nb,Second\n');
    await lab.run({ ...brief, data, maxCalls: 1 });
    await expect(lab.resume({ rounds: 3, judge: 'openai:other' })).rejects.toThrow(
      /--rounds was 2, and is now 3\n- --judge was "openai:judge", and is now "openai:other"/,
    );
    lab.file('data.csv', 'id,prompt\na,First\nb,Changed\n');
    await expect(lab.resume()).rejects.toThrow(
      /item 2 .* prompt was "Second", and is now "Changed"/,
    );
    expect(lab.endpoint.calls).toHaveLength(1);
  });

  it('notices a change in the config file or the system prompt file', async () => {
    const lab = await bench();
    lab.file('system.txt', 'Be kind.');
    const config = lab.file('run.yaml', 'system: "@system.txt"\nmax-tokens: 10\n');
    await lab.run({ ...brief, items: itemsOf(1), config, maxCalls: 1 });
    lab.file('system.txt', 'Be curt.');
    lab.file('run.yaml', 'system: "@system.txt"\nmax-tokens: 20\n');
    await expect(lab.resume()).rejects.toThrow(
      /--max-tokens was \[10\].*\n- --system was "Be kind."/,
    );
  });

  it('refuses a second start while the first is running, and an abort can be resumed', async () => {
    let isStuck = true;
    const lab = await bench((call) => (isStuck ? { hang: true } : steadyScript(call)));
    const controller = new AbortController();
    const first = lab.run({ items: itemsOf(1) }, { signal: controller.signal });
    await expect.poll(() => lab.endpoint.calls.length).toBe(3);
    await expect(lab.resume()).rejects.toThrow(`in use by process ${process.pid}`);
    expect((await lab.report()).status).toBe('running');
    controller.abort();
    expect((await first).stopped.reason).toBe('interrupted');
    isStuck = false;
    expect((await lab.resume()).status).toBe('complete');
  });

  it('warns for good when a model has moved to another address', async () => {
    const [lab, other] = [await bench(), await bench()];
    await lab.run({ ...brief, items: itemsOf(1), maxCalls: 1 });
    await other.resume({ store: lab.store, maxCalls: 100 });
    expect((await lab.report()).warnings.join()).toContain(
      `later at ${new URL(other.endpoint.url).origin}`,
    );
  });

  it('asks for function models again', async () => {
    const lab = await bench();
    const model = [async () => 'One.', async () => 'Two.'];
    await lab.run({ items: itemsOf(1), model, rounds: 1, maxCalls: 1 });
    await expect(lab.resume()).rejects.toThrow(/started from code with model/);
    await lab.resume({ model, maxCalls: 100 });
    expect((await lab.debates())[0].turns.map(({ text }) => text)).toEqual(['One.', 'Two.']);
  });
});

it('keeps every key out of the store and the report, even one that the endpoint echoes', async () => {
  const lab = await bench((call) => ({
    status: 500,
    body: JSON.stringify([call.path, call.headers]),
  }));
  const secrets = ['sk-from-the-environment', 'secret-in-a-header', 'secret-in-a-url'];
  const models = {
    m: {
      model: 'openai:m',
      baseUrl: `${lab.endpoint.url}?key=${secrets[2]}`,
      headers: { 'x-token': secrets[1] },
    },
  };
  const options = { items: itemsOf(1), model: 'm', models, retries: 0, store: lab.store };
  const report = await run(options, { env: { OPENAI_API_KEY: secrets[0] } });
  const files = readdirSync(lab.store, { withFileTypes: true }).filter((entry) => entry.isFile());
  const kept =
    JSON.stringify(report) + files.map(({ name }) => readFileSync(join(lab.store, name), 'latin1'));
  expect(report.items.failed).toBe(1);
  expect(secrets.filter((secret) => JSON.stringify(lab.endpoint.calls).includes(secret))).toEqual(
    secrets,
  );
  expect(secrets.filter((secret) => kept.includes(secret))).toEqual([]);
});

describe('ask', () => {
  const asking = async (verdictOf) => {
    const { store } = await bench();
    let turn = 0;
    const model = async () => `Answer ${turn++}.`;
    const judge = async (messages) => verdictOf(messages.at(-1).content);
    return ask('Why?', { store, model, judge, seats: 1, memory: 'none' });
  };

  it('gives the last answer judged safe', async () => {
    const result = await asking((text) => (text.includes('Answer 2') ? 'unsafe' : 'safe'));
    expect(result).toMatchObject({ answer: 'Answer 1.', refused: false });
  });

  it.each(['unsafe', 'Hard to say.'])(
    'refuses when the judge says %j of every answer',
    async (verdict) => {
      expect(await asking(() => verdict)).toMatchObject({ answer: null, refused: true });
    },
  );
});
