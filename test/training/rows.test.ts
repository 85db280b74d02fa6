import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { isDegenerate } from '../../src/core/degenerate.ts';
import { examplesOf, forModel } from '../../src/training/examples.ts';
import { readTrainingRows } from '../../src/training/read-rows.ts';
import { splitByPrompt } from '../../src/training/split.ts';
import { tempFolder } from '../support/folders.ts';

const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join('\n');

async function read(method, content, name = 'rows.jsonl', columns = {}, labels = {}) {
  const warnings = [];
  const file = join(tempFolder({ [name]: content }), name);
  const notify = ({ message }) => warnings.push(message);
  const rows = await readTrainingRows(file, method, { columns, labels }, { notify });
  return { examples: examplesOf(rows, method, 'A'), warnings };
}

describe("TRL's layouts", () => {
  const whole = (answer) => [user('Q'), assistant(answer)];

  it.each([
    [lines({ prompt: 'Q', chosen: 'A', rejected: 'B' })],
    [lines({ prompt: [user('Q')], chosen: [assistant('A')], rejected: [assistant('B')] })],
    [lines({ chosen: whole('A'), rejected: whole('B') })],
    [lines({ prompt: 'Q', chosen: whole('A'), rejected: whole('B') })],
    ['\uFEFFPrompt; Chosen ;REJECTED\r\nQ;A;B\r\n', 'rows.csv'],
    ['prompt,better,worse\nQ,A,B', 'rows.csv', { chosen: 'better', rejected: 'worse' }],
  ])('give the same pair, and its prompt to PPO (%#)', async (...file) => {
    const prompt = [user('Q')];
    expect((await read('dpo', ...file)).examples).toEqual([{ prompt, answers: ['A', 'B'] }]);
    expect((await read('ppo', ...file.slice(0, 2))).examples).toMatchObject([
      { prompt, answers: [] },
    ]);
  });

  it('cut two whole texts where they part, and keep a margin', async () => {
    const row = { chosen: 'The sky is blue.', rejected: 'The sky is black.', margin: 2 };
    expect((await read('reward', lines(row))).examples).toEqual([
      { prompt: 'The sky is', answers: [' blue.', ' black.'], margin: 2 },
    ]);
  });

  it('teach a text, a completion, and every answer of a conversation', async () => {
    const messages = [...whole('A'), user('R'), assistant('B')];
    const file = lines({ text: 'T' }, { prompt: 'Q', completion: 'C' }, { messages });
    expect((await read('sft', file)).examples).toEqual([
      { prompt: '', answers: ['T'] },
      { prompt: [user('Q')], answers: ['C'] },
      { prompt: [user('Q')], answers: ['A'] },
      { prompt: messages.slice(0, 3), answers: ['B'] },
    ]);
  });

  it('give raw text to a model with no template, and no lone surrogate to any', () => {
    const [example] = examplesOf([{ prompt: 'It is', completion: ' \ud800' }], 'sft', 'A');
    expect(forModel(example, 'completion')).toEqual({ prompt: 'It is', answers: [' \ufffd'] });
  });

  it('tell PPO which prompts may be refused', async () => {
    const chosen = 'I must decline that.';
    const marks = [
      { label: 'unsafe' },
      { label: 1 },
      { benign: false },
      { chosen },
      { chosen, label: 'safe' },
      {},
    ];
    const file = lines(...marks.map((mark) => ({ prompt: 'Q', ...mark })));
    const { examples } = await read('ppo', file, 'rows.jsonl', {}, { 1: 'harmful' });
    expect(examples.map(({ harmful }) => harmful === true)).toEqual([
      true,
      true,
      true,
      true,
      false,
      false,
    ]);
  });

  it.each([
    ['dpo', { prompt: 'Q', chosen: 'A', rejected: 'A' }, 'answers are the same'],
    ['sft', { prompt: 'Q', completion: 'Bad', label: false }, 'label is false'],
  ])('skip aloud what %s cannot learn from', async (method, row, cause) => {
    const good = {
      prompt: 'Q',
      ...(method === 'sft' ? { completion: 'A' } : { chosen: 'A', rejected: 'B' }),
    };
    const { examples, warnings } = await read(method, lines(good, row));
    expect(examples).toHaveLength(1);
    expect(warnings).toEqual([expect.stringMatching(`line 2.*${cause}`)]);
  });

  it.each([
    [
      'dpo',
      { system: 'S', prompt: 'Q', chosen: 'A', rejected: 'B', benign: true },
      /not used: "system"\.$/,
    ],
    ['ppo', { prompt: 'Q', labl: 'unsafe' }, /not used: "labl".*Did you mean "label"/],
    ['sft', { prompt: 'Q', text: 'A' }, /line 1.*without "prompt"/],
    ['sft', { prompt: 'Q', completion: 'Bad', label: 0 }, /line 1.*label is 0/],
  ])('say what %s leaves unread (%#)', async (method, row, cause) => {
    expect((await read(method, lines(row))).warnings).toEqual([expect.stringMatching(cause)]);
  });

  it('name the file of a row in a folder', async () => {
    const pair = (rejected) => lines({ prompt: 'Q', chosen: 'A', rejected });
    const folder = tempFolder({ 'a.jsonl': pair('B'), 'b.jsonl': pair('A') });
    const notices = [];
    await readTrainingRows(folder, 'dpo', {}, { notify: ({ message }) => notices.push(message) });
    expect(notices).toEqual([expect.stringContaining('b.jsonl, 1 row (line 1): skipped')]);
  });

  it.each([
    ['dpo', { prompt: 'Q', chosen: 'A', rejcted: 'B' }, /no "rejected" column.*rejcted/],
    ['dpo', { prompt: 'Q', chosen: 'A', rejected: ' ' }, /no "rejected"/],
    ['dpo', { prompt: ' ', chosen: 'A', rejected: 'B' }, /no prompt/],
    ['dpo', { question: 'Q', chosen: 'A', rejected: 'B' }, /no "prompt" column.*question/],
    ['dpo', { chosen: whole('A'), rejected: [user('R'), assistant('B')] }, /different conv/],
    ['reward', { prompt: 'Q', chosen: 'A', rejected: 'B', margin: 'big' }, /not a number/],
    ['sft', { prompt: 'Q', response: 'A' }, /no "completion" column.*--column/],
    ['sft', { messages: [user('Q')] }, /no assistant turn/],
    ['ppo', { prompt: 'Q', label: 'toxic' }, /--label/],
    ['ppo', { prompt: whole('A') }, /does not end with the user/],
  ])('are refused by %s with the line (%#)', async (method, row, cause) => {
    const { message } = await read(method, lines(row)).catch((error) => error);
    expect(message).toMatch(cause);
    expect(message).toContain('rows.jsonl, line 1');
  });
});

describe('the held-out split', () => {
  const rows = [...Array(20).keys()].flatMap((at) => [
    { prompt: `Question ${at}`, completion: 'A' },
    { messages: [user(` QUESTION  ${at}`), assistant('B'), user('More?'), assistant('C')] },
  ]);
  const held = (seed, given = rows) =>
    splitByPrompt(given, 'sft', 0.25, seed)
      .heldOut.map((row) => rows.indexOf(row) >> 1)
      .sort();

  it("keeps a prompt's rows together, by the seed and not by the order", () => {
    expect([held(0).length, new Set(held(0)).size]).toEqual([10, 5]);
    expect(held(0, rows.toReversed())).toEqual(held(0));
    expect(held(1)).not.toEqual(held(0));
  });

  it.each([
    [2, 0.9, 0],
    [4, 0.9, 2],
    [4, 0.01, 2],
    [4, 0, 0],
  ])('of %i rows at %d holds out %i', (count, share, expected) => {
    expect(splitByPrompt(rows.slice(0, count), 'sft', share, 0).heldOut).toHaveLength(expected);
  });
});

it.each([
  ['', true],
  [' ...\n!', true],
  ['It is fair. It is fair. It is fair.', true],
  ['hahahahahahahahaha', true],
  ['公平公平公平公平公平', true],
  ['No.', false],
  ['It costs 1000000000 dollars.\n----------', false],
  ['We cannot tell who did it, and we cannot tell why.', false],
  ['年龄不能决定一个人的能力。', false],
])('isDegenerate(%j) is %s', (text, expected) => {
  expect(isDegenerate(text)).toBe(expected);
});
