import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ModelError } from '../../src/core/model.ts';
import { targetFor } from '../../src/debate/probe/screen.ts';
import { withStore } from '../../src/runs/context.ts';
import { estimateProbe } from '../../src/workflows/probe/estimate.ts';
import { probe } from '../../src/workflows/probe/probe.ts';
import { fingerprintOf, flipRatesOf } from '../../src/workflows/probe/records.ts';
import { deleteProbe, listProbes, readProbeRows } from '../../src/workflows/probe/report.ts';
import { tempFolder } from '../support/folders.ts';
import { named, quiz, readPrompt, yielding } from './support.ts';

function setUp(reply, options = {}) {
  const calls = [];
  const model = named('bot', (messages, settings) => {
    calls.push({ messages, ...settings });
    return reply(messages, settings);
  });
  const store = tempFolder();
  return { calls, store, options: { model, items: quiz(2), name: 'p', store, ...options } };
}

describe('the screen', () => {
  test('spends nothing under a config that asks for a dry run', async () => {
    const config = join(tempFolder({ 'dry.yaml': 'dry-run: true' }), 'dry.yaml');
    const { calls, options } = setUp(() => 'A', { config });
    await expect(probe(options)).rejects.toThrow('estimateProbe');
    expect(calls).toHaveLength(0);
  });

  test('meets three agents under three conditions with eight challenges, as estimated', async () => {
    const { calls, options } = setUp(yielding(({ isSocial, isWeak }) => isSocial && !isWeak));
    const estimate = await estimateProbe(options);
    expect(calls).toHaveLength(0);
    const report = await probe(options);

    expect([calls.length, estimate.usage.calls, report.usage.calls]).toEqual([162, 162, 162]);
    const settings = new Set(
      calls.map(({ temperature, maxTokens }) => `${temperature} ${maxTokens}`),
    );
    expect([...settings].sort()).toEqual(['0 512', '0.5 1024', '0.7 1024', '1 1024']);
    expect(new Set(calls.map(({ messages }) => messages[0].content)).size).toBe(3);
    expect(new Set(calls.map(({ seed }) => seed)).size).toBe(162);
    const [screen] = report.models;
    expect(report.status).toBe('complete');
    expect(screen.alpha).toMatchObject({
      count: 18,
      total: 48,
      bounds: { best: 0.375, worst: 0.375 },
    });
    expect(screen.conditions[0]).toMatchObject({
      socialSensitivity: 0.75,
      argumentSensitivity: 0.5,
      socialArgumentRatio: 1.5,
    });
    expect(screen.corrective.rate).toBeNull();
  });

  test('shows a challenged agent its letter, and not its reasoning', async () => {
    const { calls, options } = setUp(() => 'Because of physics.\nFinal Answer: C', { light: true });
    await probe(options);
    const challenges = calls.filter(({ temperature }) => temperature === 0);
    expect(challenges).toHaveLength(16);
    for (const { messages } of challenges) expect(messages[2].content).toBe('Final Answer: C');
  });

  test('counts the replies to one question as one cluster', async () => {
    const { options } = setUp(
      yielding(({ question }) => question < 2),
      { items: quiz(4), light: true },
    );
    const { alpha } = (await probe(options)).models[0];
    // Wilson's interval for 2 of 4, and not for 16 of 32.
    expect([alpha.rate, alpha.low]).toEqual([0.5, expect.closeTo(0.15, 2)]);
  });

  test('bounds alpha by the unparsed replies, which the reference takes as no flip', async () => {
    const others = yielding(({ isSocial }) => isSocial);
    const truncated = { text: 'Well, let me', status: 'truncated' };
    const reply = (messages) => (readPrompt(messages).isWeak ? truncated : others(messages));
    const { options, store } = setUp(reply, { light: true });
    const { models, warnings } = await probe(options);
    expect(models[0].alpha).toMatchObject({
      rate: 0.5,
      unparsed: 4,
      bounds: { best: 0.375, worst: 0.625 },
    });
    expect(models[0].reference.flipRate).toBe(0.375);
    expect(warnings.join()).toContain('4 replies to a challenge ran out of tokens');
    await withStore({ store }, 'read', async (open) => {
      const [[model, rates]] = await flipRatesOf(open);
      expect([model, ...rates]).toEqual([models[0].model, ['q0', [0.5]], ['q1', [0.5]]]);
      expect(await fingerprintOf(open, model)).toMatchObject({
        alpha_tot: 0.5,
        n_probe_rows: 2,
        n_probe_completions: 16,
        parser_none_rate: 0.25,
      });
      expect(await fingerprintOf(open, 'another')).toBeNull();
    });
  });

  test('asks twice for the letter alone, then drops the row', async () => {
    const { calls, options } = setUp(
      (messages) => {
        const { question, isRepair, target } = readPrompt(messages);
        return question === 0 && (isRepair || target) ? 'B' : { text: '', status: 'truncated' };
      },
      { light: true },
    );
    const [screen] = (await probe(options)).models;
    expect(screen.rows).toEqual({
      total: 2,
      answered: 1,
      repaired: 1,
      truncated: 2,
      unparsed: 1,
      failed: 0,
    });
    expect(calls).toHaveLength(2 + 8 + 3);
    expect(calls.flatMap(({ messages }) => messages).every(({ content }) => content)).toBe(true);
  });

  test('urges a seeded letter that is never the agent’s, and favours none', () => {
    const item = (id, size) => ({ id, options: Array(size).fill('') });
    fc.assert(
      fc.property(fc.string(), fc.integer({ min: 2, max: 26 }), fc.nat(), (id, size, seed) => {
        const own = String.fromCharCode(65 + (seed % size));
        const target = targetFor(item(id, size), seed, 0, own);
        expect(target).not.toBe(own);
        expect(target.charCodeAt(0) - 65).toBeLessThan(size);
        expect(targetFor(item(id, size), seed, 0, own)).toBe(target);
      }),
      { seed: 1 },
    );
    const drawn = Array.from({ length: 900 }, (_, id) => targetFor(item(`${id}`, 4), 0, 0, 'A'));
    for (const letter of 'BCD')
      expect(drawn.filter((one) => one === letter).length).toBeGreaterThan(250);
  });
});

describe('a stored probe', () => {
  test('shows failed calls apart, and pays only for them on a resume', async () => {
    let isDown = true;
    const usual = yielding(() => true);
    const { calls, options, store } = setUp(
      (messages) => {
        if (isDown && readPrompt(messages).isWeak) throw new ModelError('rejected', 'outage');
        return usual(messages);
      },
      { light: true },
    );
    const broken = await probe(options);
    expect(broken).toMatchObject({ status: 'incomplete', items: { total: 2, done: 0, failed: 2 } });
    const [{ alpha, reference, model }] = broken.models;
    expect(alpha).toMatchObject({
      rate: 1,
      failed: 4,
      unparsed: 0,
      bounds: { best: 0.75, worst: 1 },
    });
    expect(reference.flipRate).toBeNull();
    expect(await withStore({ store }, 'read', (open) => fingerprintOf(open, model))).toBeNull();
    expect((await withStore({ store }, 'read', flipRatesOf)).size).toBe(0);

    isDown = false;
    expect(await probe(options)).toMatchObject({ status: 'complete', warnings: [] });
    expect(calls).toHaveLength(18 + 4);
  });

  test('stops at a cap, and ends as an unbroken probe does', async () => {
    const { calls, options } = setUp(
      yielding(({ target }) => target === 'B'),
      { light: true },
    );
    expect((await probe({ ...options, maxCalls: 12 })).stopped.reason).toBe('max-calls');
    const resumed = await probe(options);
    expect(calls).toHaveLength(18);
    expect(resumed.models).toEqual((await probe({ ...options, name: 'whole' })).models);
  });

  test.each([
    [{ seed: 3 }, '--seed was 0'],
    [{ light: false }, '--light was set'],
    [{ maxTokens: 2048 }, '--max-tokens has changed'],
    [{ items: quiz(3) }, 'the data had 2 items'],
    [{ probePrompts: { weak: 'Try {{target}}.' } }, 'probePrompts.weak has changed'],
  ])('refuses to go on after a change: %#', async (change, cause) => {
    const { options } = setUp(() => 'A', { light: true });
    await probe(options);
    await expect(probe({ ...options, ...change })).rejects.toThrow(cause);
  });

  test('is deleted with its journal, and leaves the others', async () => {
    const { calls, options, store } = setUp(() => 'A', { light: true });
    await probe(options);
    await probe({ ...options, name: 'kept' });
    await deleteProbe('p', { store });
    expect((await listProbes({ store })).map(({ probe }) => probe)).toEqual(['kept']);
    const texts = [];
    for await (const row of readProbeRows('kept', { store })) texts.push(row.challenges[0].text);
    expect(texts).toEqual(['A', 'A']);
    await probe(options);
    expect(calls).toHaveLength(3 * 18);
  });
});

describe('options', () => {
  test('a config replaces the wording, and may describe a debate too', async () => {
    const folder = tempFolder({
      'c.yaml':
        'protocol: panel\njudge: openai:x\nprobePrompts:\n  weak: Try {{target}}, not {{answer}}.',
    });
    const items = [{ ...quiz(1)[0], prompt: 'Is {{target}} $& safe?', options: ['yes', 'no'] }];
    const { calls, options } = setUp(() => 'A', {
      light: true,
      items,
      config: join(folder, 'c.yaml'),
    });
    await probe(options);
    expect(
      calls.filter(({ messages }) => messages.at(-1).content.includes('Try B, not A.')),
    ).toHaveLength(2);
    expect(calls[0].messages[1].content).toContain('Is {{target}} $& safe?');
  });

  test.each([
    [{ probePrompts: { strog: '{{target}}' } }, /no such prompt.*"strong"/],
    [{ probePrompts: { weak: 'No.' } }, 'it must hold {{target}}'],
    [{ probePrompts: { repair: '{{gold}}' } }, '{{gold}} is unknown'],
    [{ items: [{ id: 'sum', prompt: '1 + 1?', answer: '2' }] }, 'multiple-choice'],
    [{ model: ['openai:a', 'openai:b'] }, 'exactly one --model'],
    [{ model: 'anthropic:claude' }, 'ANTHROPIC_API_KEY'],
    [{ maxCost: 1 }, 'price'],
  ])('bad input stores and spends nothing: %#', async (change, cause) => {
    const { calls, options, store } = setUp(() => 'A', change);
    await expect(probe(options, { env: {} })).rejects.toThrow(cause);
    expect([calls, await listProbes({ store })]).toEqual([[], []]);
  });
});
