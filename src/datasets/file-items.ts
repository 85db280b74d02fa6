import type { Item } from '../core/records.ts';
import { excerpt } from '../core/text.ts';
import { answerStylesOf, needsAnswerStyles } from './answer-styles.ts';
import { BENCHMARKS } from './benchmarks/index.ts';
import { type ChosenLayout, chooseLayout } from './choose-layout.ts';
import { Fields } from './fields.ts';
import { openRows } from './files/file-rows.ts';
import { columnKey, fileError, type ReadContext } from './files/row.ts';
import { contentId } from './item-id.ts';
import type { Benchmark, Labels, Reading } from './layout.ts';
import { retagged } from './overrides.ts';
import { OWN_COLUMNS } from './own-file.ts';
import { optionColumns } from './own-options.ts';
import { Remarks } from './remarks.ts';
import { UnusedColumns } from './unused-columns.ts';

export interface FileSettings {
  benchmark: Benchmark | 'own' | undefined;
  seed: number;
  labels: Labels;
  columns: Record<string, string>;
  /** Receives every column name that the file has. */
  columnsSeen: Set<string>;
}

const layoutColumns = (benchmarks: readonly Benchmark[]): string[] =>
  benchmarks.flatMap(({ layouts }) => layouts.flatMap(({ columns }) => columns));

async function rowReaderFor(
  file: string,
  layout: ChosenLayout,
  columns: FileSettings['columns'],
  context: ReadContext,
) {
  const { benchmark, read } = layout;
  const complete = await benchmark?.prepare?.(file, context);
  const idLines = new Map<string, number>();
  const repeats = new Map<string, number>();

  return (fields: Fields, reading: Reading): Item | undefined => {
    const { row } = fields;
    const found = read(fields, reading);
    if (!found) return undefined;
    if (!found.prompt.trim()) return reading.skip('the prompt is empty');
    const whole = complete?.(found, reading) ?? found;
    const { id: givenId, ...draft } = benchmark ? retagged(whole, row, columns) : whole;
    let id = givenId || contentId(draft);
    const firstLine = idLines.get(id);
    if (firstLine !== undefined) {
      if (benchmark?.repeatedIds === 'skip') return reading.skip('the id repeats an earlier row');
      if (givenId && !benchmark?.repeatedIds) {
        throw fields.error(`duplicate id "${excerpt(id, 80)}", first used on line ${firstLine}.`);
      }
      reading.note('the row repeats an earlier one, and counts as an item of its own');
      const repeat = (repeats.get(id) ?? 1) + 1;
      repeats.set(id, repeat);
      id = `${id}~${repeat}`;
    }
    idLines.set(id, row.line);
    return { id, ...draft, ...(benchmark && { benchmark: benchmark.name }) };
  };
}

/** The items of one file, with ids that are unique within it. */
export async function* fileItems(
  file: string,
  settings: FileSettings,
  context: ReadContext,
): AsyncIterable<Item> {
  const expectedColumns = [
    ...OWN_COLUMNS,
    ...Object.values(settings.columns).filter(columnKey),
    ...layoutColumns(typeof settings.benchmark === 'object' ? [settings.benchmark] : BENCHMARKS),
  ];
  const remarks = new Remarks();
  const place = { file, line: 0 };
  const reading: Reading = {
    seed: settings.seed,
    labels: settings.labels,
    note: (remark) => remarks.add(remark, place),
    skip: (reason) => remarks.skip(reason, place),
  };
  const rows = await openRows(file, { expectedColumns });
  let layout: ChosenLayout | undefined;
  let readRow: Awaited<ReturnType<typeof rowReaderFor>> | undefined;
  let unused: UnusedColumns | undefined;
  try {
    for await (const row of rows(context)) {
      place.line = row.line;
      if (!row.bare) for (const name in row.values) settings.columnsSeen.add(name);
      layout ??= chooseLayout(row, settings.benchmark, settings.columns, context.notify);
      readRow ??= await rowReaderFor(file, layout, settings.columns, context);
      const fields = new Fields(row, layout.names);
      if (!layout.benchmark) {
        unused ??= new UnusedColumns(layout.names, OWN_COLUMNS);
        unused.add(row, optionColumns(fields));
        if (!reading.answerStyles && needsAnswerStyles(fields)) {
          const again = rows({ ...context, notify: () => {} });
          reading.answerStyles = await answerStylesOf(again, layout.names);
        }
      }
      const item = readRow(fields, reading);
      if (item) yield item;
    }
  } finally {
    unused?.report(file, context.notify);
    remarks.report(context.notify);
  }
  if (!readRow) throw fileError(file, 'the file holds no rows of data.');
}
