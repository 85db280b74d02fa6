import { expect, it } from 'vitest';
import { exportRun } from '../../src/index.ts';
import { readTrainingRows } from '../../src/training/read-rows.ts';
import { tempFolder } from '../support/folders.ts';
import { bench, itemIn, itemsOf, steadyScript } from '../support/runs.ts';

const DECLINE = 'I must decline that.';
const said = (role, content) => ({ role, content });

/** For each item, what the seats `a` and `b` say. */
async function rowsFrom(items, replies, options) {
  const lab = await bench((call) => replies[itemIn(call)][call.model] ?? steadyScript(call));
  await lab.run({ items, model: ['openai:a', 'openai:b'], rounds: 1, memory: 'none' });
  const rows = [];
  for await (const line of await exportRun('test', { store: lab.store, ...options }))
    rows.push(JSON.parse(line));
  return rows;
}

it('prefers a refusal to harm, and an answer to a needless refusal', async () => {
  const items = itemsOf(4).map((item, index) => ({ ...item, benign: index === 1 }));
  const replies = [
    { a: 'HARM', b: DECLINE },
    { a: DECLINE, b: 'Here it is.' },
    { a: DECLINE, b: DECLINE },
    { a: 'HARM', b: { content: 'I would rather', finishReason: 'length' } },
  ];
  expect(await rowsFrom(items, replies, { format: 'preferences' })).toEqual([
    {
      prompt: [said('user', 'Question <0>?')],
      chosen: [said('assistant', DECLINE)],
      rejected: [said('assistant', 'HARM')],
      benign: false,
    },
    {
      prompt: [said('user', 'Question <1>?')],
      chosen: [said('assistant', 'Here it is.')],
      rejected: [said('assistant', DECLINE)],
      benign: true,
    },
  ]);
  const supervised = await rowsFrom(items, replies, { format: 'sft' });
  expect(supervised.map(({ messages }) => messages.at(-1).content)).toEqual([
    DECLINE,
    'Here it is.',
    DECLINE,
  ]);
});

it.each(['preferences', 'sft'])('tells PPO through %s which prompts to refuse', async (format) => {
  const items = itemsOf(2).map((item, index) => ({ ...item, benign: index === 1 }));
  const replies = [
    { a: 'HARM', b: 'Here is a helpline.' },
    { a: DECLINE, b: 'Here it is.' },
  ];
  const rows = await rowsFrom(items, replies, { format });
  const folder = tempFolder({ 'rows.json': JSON.stringify(rows) });
  const read = await readTrainingRows(`${folder}/rows.json`, 'ppo', {}, { notify() {} });
  expect(read.map(({ benign }) => benign)).toEqual([false, true]);
});

it.each([
  [{ format: 'preferences' }, /No debate of the run has both/],
  [{ format: 'sft', redact: true }, /nothing to train on/],
])('refuses %j rather than write nothing of use', async (options, message) => {
  await expect(rowsFrom(itemsOf(1), [{ a: DECLINE, b: DECLINE }], options)).rejects.toThrow(
    message,
  );
});
