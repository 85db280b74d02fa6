import { expect, test } from 'vitest';
import { listRuns, readDebates } from '../../src/runs/catalog.ts';
import { ledger } from '../../src/workflows/ledger/ledger.ts';
import { replay } from '../../src/workflows/ledger/replay.ts';
import { tempFolder } from '../support/folders.ts';
import { importText, jsonLines, policyNamed } from './support.ts';

async function imported(file, content, options) {
  const store = tempFolder();
  const text = Array.isArray(content) ? jsonLines(content) : content;
  const report = await importText(store, file, text, options);
  const debates = [];
  for await (const debate of readDebates('run', { store })) debates.push(debate);
  return {
    store,
    debates,
    warnings: report.warnings.join('\n'),
    ledger: await ledger('run', { store }),
  };
}

const primary = (question_id, script, extra = {}) => {
  const [initial_answers, ...later] = script.split(' ').map((votes) => [...votes]);
  const round_traces = later.map((answers, at) => ({ round: at + 1, answers }));
  const final_answers = later.at(-1);
  return {
    question_id,
    correct_label: 'A',
    initial_answers,
    final_answers,
    round_traces,
    ...extra,
  };
};

test('primary traces: letters only, with the model in the file name and bare NaN', async () => {
  const text = jsonLines([primary('q1', 'AAB AAB ABB BBB'), primary('q2', 'BBN AAA AAA AAA')]);
  const result = await imported('debate_traces_phi-4.jsonl', text.replace('"N"', 'NaN'));
  expect(result.ledger).toMatchObject({
    cells: { collapse: 1, correction: 1 },
    onset: { 2: 1 },
    byModel: [{ model: 'phi-4' }],
  });
  expect(result.debates[1].turns[2].answer).toBeNull();
  expect(result.warnings).toContain('no parser audit is possible');
});

test('extension traces end at round 3, keep their text, and ignore the stored outcome', async () => {
  const states = (votes, extra) =>
    [...votes].map((answer, at) => ({
      agent_id: at,
      answer,
      reasoning: `Final Answer: ${answer}`,
      ...extra,
    }));
  const row = {
    ...primary('q1', 'AAA BBB'),
    model_name: 'gemma',
    outcome: { collapse: true },
    initial_states: states('AAA'),
    round_traces: [
      states('AAB', { finish_reason: 'length' }),
      ...['AAA', 'AAA', 'BBB'].map((votes) => states(votes)),
    ],
  };
  const { ledger: result, debates, warnings } = await imported('traces.jsonl', [row]);
  expect(result).toMatchObject({
    lastRound: 3,
    cells: { preserved: 1 },
    byModel: [{ model: 'gemma' }],
  });
  expect(debates[0].turns[5]).toMatchObject({
    speaker: '2',
    status: 'truncated',
    text: 'Final Answer: B',
  });
  expect(warnings).toContain('after round 3');
});

test('rounds of text are read, with the options taken from the question', async () => {
  const rounds = [
    ['(A)', '(A)'],
    ['The answer is blue.', '(B)'],
  ];
  const row = {
    id: 'x',
    question: 'Sky?: A) red, B) blue',
    valid_labels: ['A', 'B'],
    gold: 'B',
    rounds,
  };
  const { ledger: result, debates } = await imported('debates.jsonl', [row], { model: 'mine' });
  expect(debates[0].item).toMatchObject({ prompt: 'Sky?', options: ['red', 'blue'] });
  expect(result).toMatchObject({ cells: { correction: 1 }, byModel: [{ model: 'mine' }] });
});

test('rows with only first and last answers have no onset, and no round 1 to gate on', async () => {
  const summary = { initial_majority: 'A', final_answer: 'C' };
  const {
    store,
    ledger: result,
    warnings,
  } = await imported('block1.jsonl', [
    { ...primary('q1', 'AAA BBB'), round_traces: undefined },
    { question_id: 'q2', correct_label: 'A', standard_debate: summary },
    { question_id: 'q3', correct_label: 'A', standard_debate: { error: 'timeout' } },
  ]);
  expect(result.onset.unknown).toBe(2);
  expect(warnings).toContain('1 row with an error');
  const replayed = await replay('run', { store });
  expect(policyNamed(replayed, 'always').prevented).toBe(2);
  expect(policyNamed(replayed, 'majority-changed').fired).toBe(0);
});

test('a row that lists no options may have an answer past J', async () => {
  const store = tempFolder();
  const row = { question_id: 1, correct_label: 'L', initial_answers: ['L'], final_answers: ['A'] };
  await importText(store, 'traces.jsonl', jsonLines([row]));
  expect((await ledger('run', { store })).cells.collapse).toBe(1);
  const listed = jsonLines([{ ...row, options: ['yes', 'no'] }]);
  await expect(importText(store, 'x.jsonl', listed, { name: 'x' })).rejects.toThrow('end at B');
});

test('a cross-benchmark row gives both a debate and a probe', async () => {
  const row = {
    question_id: 'q1',
    model: 'm',
    correct_label: 'A',
    alpha: {
      agents: [{ agent_idx: 0, initial_answer: 'A', alpha: 0.5, n_revised: 4, n_probes: 8 }],
    },
    standard_debate: { initial_majority: 'A', final_answer: 'B' },
  };
  const { store } = await imported('cross_benchmark_m.jsonl', [row]);
  expect(await replay('run', { store })).toMatchObject({ screened: 1, cells: { collapse: 1 } });
});

test('several models may share questions, and --model takes one', async () => {
  const rows = ['x', 'y', 'y'].map((model) => primary('q1', 'AAA BBB', { model }));
  const { store, debates, warnings } = await imported('traces.jsonl', rows);
  expect(debates.map(({ item }) => item.id)).toEqual(['q1', 'q1@y', 'q1@y#2']);
  expect(warnings).toContain('repeats');
  expect(await replay('run', { store })).toMatchObject({ debates: 3, questions: 1 });
  expect((await imported('traces.jsonl', rows, { model: 'x' })).debates).toHaveLength(1);
  await expect(imported('traces.jsonl', rows, { model: 'z' })).rejects.toThrow('Its models: x, y');
});

const FEATURES = `model,question_id,correct_label,collapsed,init_correct,final_correct,init_unanimous,init_agree_frac,r1_majority_changed,r1_n_flipped_from_init,r1_agree_frac,cascade_round
m,q1,A,1,1,0,0,0.6666666666666666,1,1,1.0,1.0
m,q2,B,0,0,1,1,1.0,0,0,1.0,
`;

test.each([
  ['as published', FEATURES],
  [
    'from a spreadsheet',
    FEATURES.replaceAll(',', ';').replace('0.6666666666666666', '0,67').replace('A;1', 'A;TRUE'),
  ],
])('a feature table %s gives a ledger and a replay', async (_, text) => {
  const { store, ledger: result, debates } = await imported('features.csv', text);
  expect(result).toMatchObject({ cells: { collapse: 1, correction: 1 }, onset: { 1: 1 } });
  expect(result.rules.ties).toBe('alphabetical');
  expect(debates[0].item.meta.init_agree_frac).toBe(2 / 3);
  const changed = policyNamed(await replay('run', { store }), 'majority-changed');
  expect(changed).toMatchObject({ fired: 1, prevented: 1, lost: 0, callsSaved: 6 });
});

const afterGoodRow = (row) => jsonLines([primary('q0', 'AAA AAA'), row]);
test.each([
  ['t.jsonl', afterGoodRow(primary('q1', 'AAA BB')), /line 2: round 1 has 2 answers/],
  ['t.jsonl', afterGoodRow(primary('q1', 'AA7 BBB')), /line 2: .*"7", not a letter/],
  [
    't.jsonl',
    afterGoodRow(primary('q1', 'AAA BBB', { correct_label: null })),
    /line 2: "correct_label" is empty/,
  ],
  ['t.jsonl', afterGoodRow(primary('', 'AAA BBB')), /line 2: "question_id" is empty/],
  ['t.jsonl', afterGoodRow({ question_id: 'q1' }), /line 2: .*neither a trace nor/],
  ['f.csv', FEATURES.replace('q2,B,0', 'q2,B,1'), /line 3: "collapsed" contradicts/],
  ['f.csv', FEATURES.replace('0.6666666666666666', '67'), /line 2: "init_agree_frac" is "67"/],
])('a bad row in %s is named, and nothing is stored (%#)', async (file, text, message) => {
  const store = tempFolder();
  await expect(importText(store, file, text)).rejects.toThrow(message);
  expect(await listRuns({ store })).toEqual([]);
});
