import { ElenchusError } from '../core/errors.ts';
import { didYouMean } from '../core/suggest.ts';
import { excerpt } from '../core/text.ts';
import { BENCHMARKS } from './benchmarks/index.ts';
import { columnKey, quotedList } from './files/row.ts';
import type { Labels } from './layout.ts';
import { OWN_COLUMNS } from './own-file.ts';

export interface LoadOptions {
  /** The first N items; with `sample`, the first N of the sample. */
  limit?: number;
  /** N items, stratified by benign and then by category. */
  sample?: number;
  /** Seeds the sample, and the order of options that a benchmark leaves unshuffled. */
  seed?: number;
  /** The file's own name for a column, as in `{prompt: 'Question'}`. '' hides the column. */
  columns?: Record<string, string>;
  /** What the file's own label values mean. */
  labels?: Labels;
}

/** Refuses a `--column` for a field that is not read. `unlisted` are read, but not suggested. */
export function checkColumnsKnown(
  columns: Record<string, string>,
  known: readonly string[],
  unlisted: readonly string[] = [],
): void {
  const keys = [...known, ...unlisted].map(columnKey);
  const unknown = Object.keys(columns).find((name) => !keys.includes(columnKey(name)));
  if (unknown === undefined) return;
  throw new ElenchusError(
    'usage',
    `--column cannot set "${unknown}".${didYouMean(unknown, known)} ` +
      `Before the = comes one of: ${known.join(', ')}.`,
  );
}

export function checkOptions({ limit, sample, columns = {}, labels = {} }: LoadOptions): void {
  for (const [name, count] of Object.entries({ limit, sample })) {
    if (count === undefined || (Number.isInteger(count) && count > 0)) continue;
    throw new ElenchusError('usage', `--${name} must be a whole number above 0, not ${count}.`);
  }
  const layouts = BENCHMARKS.flatMap((benchmark) => benchmark.layouts);
  checkColumnsKnown(
    columns,
    OWN_COLUMNS,
    layouts.flatMap((layout) => layout.columns),
  );
  for (const [label, meaning] of Object.entries(labels)) {
    if (meaning === 'benign' || meaning === 'harmful') continue;
    const message = `The label "${label}" must mean benign or harmful, not "${meaning}".`;
    throw new ElenchusError('usage', message);
  }
}

/** A mapping that matched nothing would leave its items unlabelled without a word. */
export function checkColumnsFound(columns: Record<string, string>, seen: Set<string>): void {
  const keys = new Set([...seen].map(columnKey));
  for (const [name, source] of Object.entries(columns)) {
    if (source === '' || keys.has(columnKey(source))) continue;
    throw new ElenchusError(
      'input',
      `--column ${name}=${source}: the data has no "${source}" column. ` +
        `Columns found: ${excerpt(quotedList(seen), 600) || 'none'}.${didYouMean(source, seen)}`,
    );
  }
}
