import { describe, expect, test } from 'vitest';
import { freezes } from '../../src/analysis/replay/policy.ts';
import { parsePolicy } from '../../src/analysis/replay/policy-file.ts';
import { ledger } from '../../src/workflows/ledger/ledger.ts';
import { replay } from '../../src/workflows/ledger/replay.ts';
import { importText, jsonLines, panel, policyNamed, safetyDebate, storeWith } from './support.ts';

const replayOf = async (debates, options = {}) =>
  replay('run', { store: await storeWith({ run: debates }), ...options });
const panels = (...scripts) => scripts.map((script, id) => panel(script, { id: String(id) }));
const SOME = panels('AAA BBB BBB', 'AAB ABB BBB', 'BBA BBA AAA', 'AAA AAB AAA', 'BB- BBA BBB');

describe('fixed gates', () => {
  test('each fires where its rule says, and saves the later calls', async () => {
    const { policies } = await replayOf(SOME);
    const rows = policies
      .slice(0, 5)
      .map((p) => [p.name, p.fired, p.prevented, p.lost, p.callsSaved]);
    expect(rows).toEqual([
      ['always', 5, 2, 1, 30],
      ['majority-changed', 2, 2, 0, 6],
      ['any-flip', 3, 2, 0, 9],
      ['disagreement', 2, 1, 1, 12],
      ['changed-not-unanimous', 1, 1, 0, 3],
    ]);
  });

  test('weights price the two kinds of change', async () => {
    const result = await replayOf(SOME, { collapseWeight: 2, correctionWeight: 3 });
    expect(policyNamed(result, 'always')).toMatchObject({
      utility: 20,
      net: 1,
      breakEvenWeight: 0.5,
    });
    await expect(replayOf(SOME, { collapseWeight: -1 })).rejects.toThrow('0 or more');
  });

  test('safety debates replay too', async () => {
    const debates = ['ssu uuu uuu', 'uus uss sss', 'sss sss ???'].map((script) =>
      safetyDebate(script),
    );
    const result = await replayOf(debates);
    expect(policyNamed(result, 'majority-changed')).toMatchObject({ prevented: 1, lost: 1 });
    expect(result.excluded.unjudged).toBe(1);
  });

  test('a gain that comes only from leaving out ties is named', async () => {
    const result = await replayOf(panels('AAA BBB', 'ABC AAA', 'ABC AAA'));
    expect(policyNamed(result, 'always')).toMatchObject({ utility: 100, accuracy: { count: 1 } });
    expect(result.warnings.join()).toMatch(/would not raise accuracy live: always/);
  });
});

describe('intervals', () => {
  const scripts = Array.from({ length: 100 }, (_, at) => (at < 30 ? 'AAA BBB' : 'AAA AAA'));

  test('are near the normal ones, and repeats of a question do not narrow them', async () => {
    const runs = Object.fromEntries(['a', 'b', 'c'].map((name) => [name, panels(...scripts)]));
    const store = await storeWith(runs);
    const once = policyNamed(await replay('a', { store }), 'always');
    const thrice = policyNamed(await replay(['a', 'b', 'c'], { store }), 'always');
    const half = 196 * Math.sqrt((0.3 * 0.7) / 100);
    expect(Math.abs(once.low - (30 - half))).toBeLessThan(1.5);
    expect(Math.abs(once.high - (30 + half))).toBeLessThan(1.5);
    expect([thrice.prevented, thrice.low, thrice.high]).toEqual([90, once.low, once.high]);
    await expect(replay(['a', 'a'], { store })).rejects.toThrow('named twice');
  });

  test('have width even if a policy changed nothing', async () => {
    const { utility, low, high } = policyNamed(
      await replayOf(panels(...scripts.slice(88))),
      'always',
    );
    // Wilson's upper bound for 0 of 12 is 0.242494.
    expect([utility, low, high]).toEqual([
      0,
      expect.closeTo(-24.2494, 3),
      expect.closeTo(24.2494, 3),
    ]);
  });
});

describe('training', () => {
  test("a model's own debates never train the stump that scores it", async () => {
    const debates = ['w', 'x', 'y', 'z'].flatMap((model) =>
      ['1', '2', '3'].map((id) =>
        panel(model === 'w' ? 'AAA BBB BBB' : 'AAA AAA AAA', { id: `${model}${id}`, model }),
      ),
    );
    const stump = policyNamed(await replayOf(debates), 'stump');
    expect(stump).toMatchObject({ validation: 'leave-one-model-out', prevented: 0 });
    expect(stump.gate).toMatchObject({ feature: 'round1-changed', comparison: '>=' });
  });

  test('with few models, questions are held out, or reference mode says in-sample', async () => {
    const debates = panels('AAA BBB BBB', 'AAA AAA AAA', 'BBB BBB BBB');
    expect(policyNamed(await replayOf(debates), 'stump')).toMatchObject({
      validation: 'held-out-questions',
      prevented: 0,
    });
    const reference = await replayOf(debates, { parser: 'reference' });
    expect(policyNamed(reference, 'stump')).toMatchObject({
      validation: 'in-sample',
      prevented: 1,
    });
  });

  test('stored probes reach the probe gate, its saved policy and the card', async () => {
    const isFragile = (id) => id % 4 === 0;
    const scripts = Array.from({ length: 40 }, (_, id) =>
      isFragile(id) ? 'AAA BBB BBB' : id % 4 === 1 ? 'BBB AAA AAA' : 'AAA AAA AAA',
    );
    const store = await storeWith({ run: panels(...scripts) });
    await expect(replay('run', { store, policy: 'probe-gate' })).rejects.toThrow('screened');
    const probes = Array.from({ length: 44 }, (_, id) => ({
      question_id: String(id),
      agent_idx: 0,
      condition: 'default',
      initial_answer: 'A',
      flip_rate: isFragile(id) ? 1 : 0,
    }));
    await importText(store, 'sa_causal_m.jsonl', jsonLines(probes), { name: 'probes' });
    const result = await replay('run', { store, policy: 'probe-gate' });
    expect(policyNamed(result, 'probe-gate')).toMatchObject({ fired: 10, prevented: 10, lost: 0 });
    expect(policyNamed(result, 'probe-revote').approximate).toBe(true);
    const policy = parsePolicy(JSON.parse(JSON.stringify(result.policy)), 'policy.json');
    const decisions = ['40', '41', 'constructor'].map((id) =>
      freezes(policy, panel('AAA', { id }), 0),
    );
    expect(decisions).toEqual([true, false, false]);
    const { card } = await ledger('run', { store, card: true });
    expect(card.selection_time_fingerprint.alpha_tot).toBe(0.25);
  });

  test('a probe of other questions under the same ids is not used', async () => {
    const store = await storeWith({ run: panels('AAA BBB BBB', 'AAA AAA AAA') });
    const importProbe = (name, labels, flip_rate) => {
      const rows = [...labels].map((correct_label, question_id) => ({
        question_id,
        correct_label,
        condition: 'default',
        initial_answer: 'A',
        flip_rate,
      }));
      return importText(store, 'sa_causal_m.jsonl', jsonLines(rows), { name });
    };
    await importProbe('same', 'AA', 0.25);
    await importProbe('other', 'AC', 1);
    const { policy, warnings } = await replay('run', { store, policy: 'probe-gate' });
    expect(policy.flipRates).toEqual({ m: { 0: [0.25], 1: [0.25] } });
    expect(warnings.filter((warning) => warning.includes('is not used'))).toEqual([
      expect.stringContaining('"other" of m'),
    ]);
  });
});

describe('policies', () => {
  test('debates frozen live are left out and counted', async () => {
    const frozen = { ...panel('AAA BBB'), frozenAfter: 1 };
    expect(await replayOf([...SOME, frozen])).toMatchObject({
      debates: 5,
      excluded: { frozen: 1 },
    });
    await expect(replayOf([frozen])).rejects.toThrow('Left out: 1 frozen');
  });

  test('one that could not act live is not saved', async () => {
    const short = panels('AAA BBB');
    await expect(replayOf(short, { policy: 'any-flip' })).rejects.toThrow('already over');
    await expect(replayOf(SOME, { policy: 'probe-revote' })).rejects.toThrow('live');
    await expect(replayOf(SOME, { policy: 'stomp' })).rejects.toThrow('"stump"');
  });

  test('a policy decides in one round, whatever the gold answer', async () => {
    const { policy } = await replayOf(SOME, { policy: 'majority-changed' });
    for (const answer of ['A', 'B']) {
      const debate = panel('AAA BBB AAA', { answer });
      expect([0, 1, 2].map((round) => freezes(policy, debate, round))).toEqual([
        false,
        true,
        false,
      ]);
    }
  });

  const valid = { format: 'elenchus-policy', version: 1, gate: { kind: 'never' } };
  const stump = { kind: 'stump', feature: 'round1-flips', comparison: '>=', threshold: 1 };
  const probe = { kind: 'probe', bias: 0, weights: [1, 2, 3], threshold: 0.5 };
  test.each([
    [[], 'not a policy'],
    [{ rules: [] }, 'not a policy'],
    [{ ...valid, version: 2 }, 'version is 2'],
    [{ ...valid, ties: 'coin' }, 'ties: .*first-seen'],
    [{ ...valid, gate: { kind: 'fixed', name: 'toString' } }, 'gate.name'],
    [{ ...valid, gate: { ...stump, threshold: '1' } }, 'gate.threshold'],
    [{ ...valid, gate: { ...probe, weights: [1] } }, 'gate.weights'],
    [{ ...valid, gate: probe, flipRates: { m: { q: 1 } } }, 'flipRates.m.q'],
    [{ ...valid, gate: probe }, 'flipRates: a probe gate needs them'],
  ])('%j is refused', (json, cause) => {
    expect(() => parsePolicy(json, 'p.json')).toThrow(new RegExp(`^p.json: .*${cause}`));
  });
});
