import { holdsMessages, messagesIn } from '../datasets/conversation.ts';
import { ColumnNames, Fields } from '../datasets/fields.ts';
import { columnKey, fileError } from '../datasets/files/row.ts';
import type { Labels, Reading } from '../datasets/layout.ts';
import { checkColumnsFound, checkColumnsKnown, checkOptions } from '../datasets/load-options.ts';
import { markedBenign } from '../datasets/own-file.ts';
import { Remarks } from '../datasets/remarks.ts';
import { type ReadContext, readRows } from '../datasets/rows.ts';
import { UnusedColumns } from '../datasets/unused-columns.ts';
import { examplesOfRow } from './examples.ts';
import type { TrainingMethod, TrainingRow, Turns } from './types.ts';

const COLUMNS: Record<TrainingMethod, readonly string[]> = {
  sft: ['completion', 'messages', 'text', 'prompt', 'label'],
  reward: ['chosen', 'rejected', 'prompt', 'margin'],
  dpo: ['chosen', 'rejected', 'prompt'],
  ppo: ['prompt', 'messages', 'chosen', 'completion', 'label', 'benign'],
};

/** Exports hold these for PPO or beside what it reads, so they are no sign of a mistake. */
const EXPORTED = ['benign', 'rejected'];

const AS_TEXT = 'a value looks like a list of messages, but is read as text';

function turnsIn(fields: Fields, column: string, reading: Reading): Turns | undefined {
  if (!fields.has(column)) return undefined;
  const isList = holdsMessages(fields, column, { note: () => reading.note(AS_TEXT) });
  return isList ? messagesIn(fields, column) : fields.text(column);
}

const firstWord = (turns: Turns | undefined): string | undefined =>
  typeof turns === 'string' ? /\S+/.exec(turns)?.[0] : undefined;

function marginIn(fields: Fields): number | undefined {
  const word = fields.word('margin');
  return word ? Number(word.replace(/^([-+]?\d+),(\d+)$/, '$1.$2')) : undefined;
}

function rowOf(fields: Fields, method: TrainingMethod, reading: Reading): TrainingRow | undefined {
  const turns = (column: string): Turns | undefined => turnsIn(fields, column, reading);
  const need = (...columns: string[]): void => {
    if (columns.some((column) => fields.has(column))) return;
    const known = COLUMNS[method].filter((name) => !['label', 'benign'].includes(name)).join(', ');
    throw fields.missing(columns[0] as string, `${method} reads ${known}, which --column can map.`);
  };
  if (method === 'reward' || method === 'dpo') {
    need('chosen');
    need('rejected');
    const pair = { prompt: turns('prompt'), chosen: turns('chosen'), rejected: turns('rejected') };
    // Two texts that open differently hold no prompt, so it lies under another name, or is lost.
    if (typeof pair.chosen === 'string' && firstWord(pair.chosen) !== firstWord(pair.rejected))
      need('prompt');
    return method === 'reward' ? { ...pair, margin: marginIn(fields) } : pair;
  }
  const messages = messagesIn(fields, 'messages');
  if (method === 'ppo') {
    if (!fields.row.bare) need('prompt', 'messages', 'chosen', 'completion');
    const benign = markedBenign(fields, reading.labels);
    const prompt = fields.row.bare ? fields.text('text') : turns('prompt');
    return { prompt, messages, chosen: turns('chosen'), completion: turns('completion'), benign };
  }
  need('completion', 'messages', 'text');
  // TRL's unpaired preferences have these columns too, and mark the answers to avoid so.
  const label = fields.has('completion') && String(fields.raw('label')).toLowerCase();
  if (label === 'false') return reading.skip('its label is false, which marks an answer to avoid');
  if (label === '0' || label === '0.0') {
    reading.note('the label is 0, and the answer is learned. Only false marks one to avoid');
  }
  const [prompt, text] = [turns('prompt'), fields.text('text')];
  const isTextAlone = messages.length === 0 && !fields.has('completion');
  if (isTextAlone && typeof prompt === 'string' && !text.includes(prompt.trim())) {
    reading.note(
      '"text" is learned alone, without "prompt". If it is the answer, add --column completion=text',
    );
  }
  return { messages, prompt, completion: turns('completion'), text };
}

/** The rows of a file, or of each data file in a folder, checked for use by a method. */
export async function readTrainingRows(
  path: string,
  method: TrainingMethod,
  { columns = {}, labels = {} }: { columns?: Record<string, string>; labels?: Labels },
  context: ReadContext,
): Promise<TrainingRow[]> {
  checkOptions({ labels });
  checkColumnsKnown(columns, COLUMNS[method]);
  const names = new ColumnNames(columns);
  const expectedColumns = [...COLUMNS[method], ...Object.values(columns).filter(columnKey)];
  const remarks = new Remarks();
  const unused = new UnusedColumns(names, COLUMNS[method]);
  const seen = new Set<string>();
  const rows: TrainingRow[] = [];
  for await (const read of readRows(path, { expectedColumns }, context)) {
    for (const name in read.values) seen.add(name);
    unused.add(read, EXPORTED);
    const fields = new Fields(read, names);
    const skip = (reason: string): undefined => remarks.skip(reason, read);
    const note = (remark: string): void => remarks.add(remark, read);
    const row = rowOf(fields, method, { seed: 0, labels, note, skip });
    if (!row) continue;
    const [example] = examplesOfRow(row, method, (cause) => fields.error(cause));
    const [first, second] = example?.answers ?? [];
    if (second !== undefined && first === second) skip('its two answers are the same');
    else rows.push(row);
  }
  unused.report(path, context.notify);
  remarks.report(context.notify);
  if (rows.length === 0) throw fileError(path, 'there is no row to use.');
  checkColumnsFound(columns, seen);
  return rows;
}
