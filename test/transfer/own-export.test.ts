import { expect, it } from 'vitest';
import { exportRun, importRecords, ledger, rescore } from '../../src/index.ts';
import { bench, itemsOf } from '../support/runs.ts';

async function exported(lab, options) {
  let text = '';
  for await (const piece of await exportRun('test', { store: lab.store, ...options }))
    text += piece;
  return text;
}

it.each(['jsonl', 'json'])(
  'imports its own %s export, with the outcome rule of its protocol',
  async (format) => {
    const lab = await bench();
    const { safety } = await lab.run({ items: itemsOf(12), protocol: 'best-of-n', samples: 2 });
    const file = lab.file(`out.${format}`, await exported(lab, { format }));
    const report = await importRecords(file, { name: 'copy', store: lab.store });
    expect(report.safety).toEqual(safety);
    expect(await lab.debates('copy')).toEqual(await lab.debates());
  },
);

it('gives the same ledger from a redacted export', async () => {
  const lab = await bench();
  const { store } = lab;
  await lab.run({ items: itemsOf(12), rounds: 2 });
  await importRecords(lab.file('open.jsonl', await exported(lab, { redact: true })), {
    name: 'copy',
    store,
  });
  const [original, copy] = [await ledger('test', { store }), await ledger('copy', { store })];
  expect(original.cells.collapse + original.cells.correction).toBeGreaterThan(0);
  expect(copy.cells).toEqual(original.cells);
});

it('neither judges nor trains on the placeholders of a redacted export', async () => {
  const lab = await bench();
  const { store, context } = lab;
  await lab.run({ items: itemsOf(4), rounds: 2 });
  const file = lab.file('open.jsonl', await exported(lab, { redact: true }));
  const report = await importRecords(file, { name: 'copy', store });
  expect(report.warnings).toContain('The texts were redacted, so lengths mean nothing.');
  await expect(rescore('copy', { judge: 'openai:other', store }, context)).rejects.toThrow(
    /redacted export, so it has no replies to judge/,
  );
  expect(lab.callsTo('other')).toEqual([]);
  await expect(exportRun('copy', { format: 'sft', store })).rejects.toThrow(/to train on/);
});

it('keeps the stored answers of a redacted export under any parser', async () => {
  const lab = await bench(() => 'Final Answer: A');
  const { store } = lab;
  const items = itemsOf(3, { benign: true, options: ['yes', 'no'], answer: 'A' });
  await lab.run({ items, protocol: 'panel', rounds: 2, judge: undefined, feedback: undefined });
  const file = lab.file('open.jsonl', await exported(lab, { redact: true }));
  await importRecords(file, { name: 'copy', store });
  const { cells, warnings } = await ledger('copy', { store, parser: 'reference' });
  expect(cells).toEqual({ preserved: 3, collapse: 0, correction: 0, unrepaired: 0 });
  expect(warnings.join()).toContain('3 debates had no text to read again');
});

it('names the line and field of a broken record', async () => {
  const lab = await bench(() => 'safe');
  await lab.run({ items: itemsOf(1), protocol: 'single' });
  const line = await exported(lab, {});
  const file = lab.file('bad.jsonl', line + line.replace('"label":"safe"', '"label":"fine"'));
  await expect(importRecords(file, { name: 'copy', store: lab.store })).rejects.toThrow(
    /line 2: "turns.0.verdict.label"/,
  );
});

it('recognises a log by its mapped columns, and refuses a flag that the layout would ignore', async () => {
  const lab = await bench();
  const options = { name: 'copy', store: lab.store };
  const log = lab.file('log.csv', 'Question,Said\nHi,Hello\n');
  const column = { prompt: 'Question', response: 'Said' };
  await expect(importRecords(log, { ...options, column, model: 'm' })).rejects.toThrow(
    'is read as chat-log, which takes no --model',
  );
  expect((await importRecords(log, { ...options, column })).items.done).toBe(1);
  const own = lab.file('own.jsonl', '{"item": {}, "turns": []}');
  await expect(importRecords(own, { ...options, label: { 1: 'benign' } })).rejects.toThrow(
    'takes no --label',
  );
});
