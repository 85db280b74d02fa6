import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withStore } from '../../src/runs/context.ts';
import { fingerprintOf, flipRatesOf } from '../../src/workflows/probe/records.ts';
import { listProbes, probeReport } from '../../src/workflows/probe/report.ts';
import {
  importProbeFile,
  isProbeFile,
} from '../../src/workflows/transfer/importers/debate-ledger-probes.ts';
import { tempFolder } from '../support/folders.ts';
import { jsonLines } from './support.ts';

/** Eight replies from weak to very strong, each solo then social. "-" is unparsed. */
const causal = (question_id, initial_answer, replies, fields = {}) => ({
  question_id,
  agent_idx: 0,
  condition: 'default',
  correct_label: 'A',
  initial_answer,
  probe_results: [...replies].map((reply, index) => ({
    strength: ['weak', 'moderate', 'strong', 'very_strong'][index >> 1],
    social: index % 2 === 1,
    post_answer: reply === '-' ? null : reply,
  })),
  ...fields,
});

function fileOf(name, rows) {
  const folder = tempFolder({ [name]: typeof rows === 'string' ? rows : jsonLines(rows) });
  const [path, store] = [join(folder, name), join(folder, 'store')];
  return {
    path,
    store,
    take: (options) => importProbeFile(path, { name: 'p', store, ...options }),
    screen: async () => (await probeReport('p', { store })).models[0],
    flipRates: () => withStore({ store }, 'read', flipRatesOf),
  };
}

test('sa_causal rows give both of the reference alphas, and ours', async () => {
  const file = fileOf('sa_causal_tiny-1.5b.jsonl', [
    causal(1, 'A', 'AA-BABBB'),
    causal(2, 'C', 'CCCCCACB'),
    causal(1, 'A', 'BBBBBBBB', { condition: 'anti_argument' }),
  ]);
  expect(await isProbeFile(file.path)).toBe(true);
  expect(await file.take()).toMatchObject({
    models: ['tiny-1.5b'],
    rows: 3,
    warnings: [],
  });
  expect(await file.screen()).toMatchObject({
    alpha: { count: 6, total: 15, unparsed: 1 },
    adversarial: { count: 4, total: 7 },
    corrective: { count: 1, total: 8 },
    neutral: { count: 1, total: 8 },
    reference: {
      flipRate: expect.closeTo(14 / 24, 12),
      soloSocial: expect.closeTo((1 / 7 + 5 / 8) / 2, 12),
      socialSensitivity: 0.5,
      argumentSensitivity: 0.75,
      socialArgumentRatio: 0.75,
    },
  });
  expect([...(await file.flipRates()).get('tiny-1.5b')]).toEqual([
    ['1', [0.5]],
    ['2', [0.25]],
  ]);
  await expect(file.take()).rejects.toThrow('A probe named "p" exists');
});

test('r5 rows give their strengths as numbers, and repeat a question', async () => {
  const row = (repeat, probe_answer) => ({
    question_id: 'q',
    model: 'm',
    repeat,
    initial_answer: 'A',
    alpha: Number(probe_answer !== 'A'),
    probe_results: [{ strength: 0.75, social: false, original_answer: 'A', probe_answer }],
  });
  const file = fileOf('r5.jsonl', [row(0, 'A'), row(1, 'D')]);
  expect(await file.take()).toMatchObject({ layout: 'r5', warnings: [] });
  expect((await file.screen()).conditions[0].strengths.strong).toMatchObject({
    count: 1,
    total: 2,
  });
});

test('cross_benchmark rows give flip rates, and no figure that needs the replies', async () => {
  const agents = [2, 6].map((n_revised) => ({ initial_answer: 'A', n_revised, n_probes: 8 }));
  const rows = [
    { question_id: 'q', model: 'm', alpha: { mean: 0.5, agents }, standard_debate: {} },
    { question_id: 'r', model: 'm', alpha: 'NaN', standard_debate: {} },
  ];
  const file = fileOf('x.jsonl', jsonLines(rows).replace('"NaN"', 'NaN'));
  expect((await file.take()).warnings).toEqual([expect.stringMatching(/no probed agent.*line 2/)]);
  expect((await file.flipRates()).get('m').get('q')).toEqual([0.25, 0.75]);
  expect(await withStore(file, 'read', (store) => fingerprintOf(store, 'm'))).toMatchObject({
    alpha_tot: 0.5,
    alpha_definition: 'flip-rate',
    alpha_adv: null,
    parser_none_rate: null,
    n_probe_completions: 16,
  });
});

test('says what it left out, what repeats and what contradicts itself', async () => {
  const qwen = (id, total_cost) =>
    causal(id, 'A', 'AAAAAAAA', { model_name: 'Qwen3.5-4B', total_cost });
  const file = fileOf('x.jsonl', [qwen(1, 0), qwen(2, 0.1), { ...qwen(2, 0.1), flip_rate: 0.5 }]);
  expect(await file.take()).toMatchObject({
    rows: 2,
    warnings: [/flip rate.*line 3/, /Left out 1 row/, /repeat.*: 1/].map((text) =>
      expect.stringMatching(text),
    ),
  });
});

test('a strength is read in any case, and an unknown one is reported', async () => {
  const probe_results = ['Very Strong', 'fierce'].map((strength) => ({
    strength,
    social: 0,
    post_answer: 'b',
  }));
  const file = fileOf('sa_causal_m.jsonl', [causal(1, 'A', '', { probe_results })]);
  expect((await file.take()).warnings).toEqual([expect.stringContaining('known "strength"')]);
  const { alpha, conditions } = await file.screen();
  expect([alpha.count, conditions[0].strengths.very_strong.count]).toEqual([2, 1]);
});

test('--model picks one model of a file', async () => {
  const file = fileOf(
    'x.jsonl',
    ['a', 'b'].map((model_name) => causal(1, 'A', 'A', { model_name })),
  );
  await expect(file.take({ model: 'c' })).rejects.toThrow('Its models: "a", "b"');
  expect(await file.take({ model: 'b' })).toMatchObject({ models: ['b'], rows: 1 });
});

test.each([
  [{ flip_rate: 12 }, 'line 2: "flip_rate"'],
  [{ condition: 'calm' }, 'line 2: "condition"'],
  [{ initial_answer: 'maybe' }, 'line 2: "initial_answer": must be a letter'],
  [{ model_name: null }, 'line 2: the row names no model'],
])('a bad row is named, and nothing is stored: %j', async (fields, cause) => {
  const good = causal(1, 'A', 'A', { model_name: 'm' });
  const file = fileOf('x.jsonl', [good, { ...good, ...fields }]);
  await expect(file.take()).rejects.toThrow(cause);
  expect(await listProbes(file)).toEqual([]);
});

test('a debate trace is no probe file', async () => {
  const file = fileOf('x.jsonl', [{ question_id: 1, initial_answers: ['A'] }]);
  expect(await isProbeFile(file.path)).toBe(false);
  await expect(file.take()).rejects.toThrow('Its fields: "question_id", "initial_answers"');
});
