import { isRecord } from '../../core/collections.ts';
import { excerpt } from '../../core/text.ts';
import { JsonScanner } from './json-scanner.ts';
import { parseJson } from './json-value.ts';
import { columnKey, lineError, quotedList, type ReadContext, type Row } from './row.ts';
import { linesOf, type TextSource } from './text.ts';

/** Keys under which a document may keep its rows, as TriviaQA does with `Data`. */
const LIST_KEYS = [
  'data',
  'items',
  'rows',
  'records',
  'examples',
  'prompts',
  'questions',
  'lessons',
];

function toRow(value: unknown, file: string, line: number): Row {
  if (isRecord(value)) return { values: value, file, line };
  if (Array.isArray(value)) return { values: { list: value }, file, line, bare: true };
  if (typeof value === 'string') return { values: { text: value }, file, line, bare: true };
  throw lineError(file, line, `expected an object, a list or a text, and found ${value}.`);
}

async function* lineRows(source: TextSource): AsyncIterable<Row> {
  for await (const { text, line } of linesOf(source)) {
    // Trimming also drops the byte-order marks inside files that were joined end to end.
    const json = text.trim();
    if (json) yield toRow(parseJson(json, source.file, line), source.file, line);
  }
}

async function* arrayRows(scanner: JsonScanner, file: string): AsyncIterable<Row> {
  if (await scanner.accept(']')) return;
  do {
    await scanner.peek();
    const { line } = scanner;
    yield toRow(await scanner.value(), file, line);
  } while (await scanner.accept(','));
  if (!(await scanner.accept(']'))) throw await scanner.unexpected('"," or "]"');
}

const holdsList = (value: unknown): boolean =>
  Array.isArray(value) ? value.length > 0 : isRecord(value) && Object.values(value).some(holdsList);

/** An object at the top is one row, unless it only wraps a list of rows. */
async function* objectRows(
  scanner: JsonScanner,
  file: string,
  expected: string[],
  context: ReadContext,
): AsyncIterable<Row> {
  const { line } = scanner;
  const fields = new Map<string, unknown>();
  let wrapsRows = false;
  let isRow = false;
  while (!(await scanner.accept('}'))) {
    if (fields.size > 0 && !(await scanner.accept(','))) throw await scanner.unexpected('","');
    if ((await scanner.peek()) !== '"') throw await scanner.unexpected('a key in double quotes');
    const name = String(await scanner.value());
    if (fields.has(name)) throw lineError(file, scanner.line, `the key "${name}" is given twice.`);
    if (!(await scanner.accept(':'))) throw await scanner.unexpected('":"');
    isRow ||= expected.includes(columnKey(name));
    if (isRow && wrapsRows) {
      const cause = `"${name}" stands beside a list of rows. Put it in each row, or remove it.`;
      throw lineError(file, scanner.line, cause);
    }
    if (!isRow && LIST_KEYS.includes(columnKey(name)) && (await scanner.accept('['))) {
      if (wrapsRows)
        throw lineError(file, scanner.line, `"${name}" is a second list of rows. Keep one.`);
      wrapsRows = true;
      fields.set(name, null);
      yield* arrayRows(scanner, file);
    } else {
      fields.set(name, await scanner.value());
    }
  }
  if (!wrapsRows) {
    yield { values: Object.fromEntries(fields), file, line };
    return;
  }
  const lists = [...fields].filter(([, value]) => holdsList(value)).map(([name]) => name);
  if (lists.length === 0) return;
  const message =
    `${file}: left out what is listed under ${excerpt(quotedList(lists))}. ` +
    'Only one list is read, so put all the rows in it, or each list in a file of its own.';
  context.notify({ type: 'warning', message });
}

async function* documentRows(
  source: TextSource,
  expected: string[],
  context: ReadContext,
): AsyncIterable<Row> {
  const scanner = new JsonScanner(source);
  try {
    while (await scanner.peek()) {
      if (await scanner.accept('[')) yield* arrayRows(scanner, source.file);
      else if (await scanner.accept('{'))
        yield* objectRows(scanner, source.file, expected, context);
      else throw await scanner.unexpected('"[" or "{"');
    }
  } finally {
    await scanner.close();
  }
}

/** Tells by content, since CoSafe's `.json` files hold lines and many `.jsonl` files an array. */
async function holdsLines(source: TextSource): Promise<boolean> {
  const isNamedLines = /\.(jsonl|ndjson)(\.gz)?$/i.test(source.file);
  let first: unknown;
  try {
    for await (const { text, line } of linesOf(source)) {
      if (!text.trim()) continue;
      if (first !== undefined) return true;
      first = parseJson(text.trim(), source.file, line);
    }
  } catch {
    // A first line that is no whole value starts a document, unless a second record follows it.
    return first !== undefined || (isNamedLines && /^\s*\{ *".*[^[,\s] *\n\{/.test(source.head));
  }
  if (!Array.isArray(first)) return !isRecord(first) || isNamedLines;
  return (
    first.length > 0 && first.every((turn) => isRecord(turn) && 'role' in turn && 'content' in turn)
  );
}

export async function* jsonRows(
  source: TextSource,
  expected: readonly string[],
  context: ReadContext,
): AsyncIterable<Row> {
  if (await holdsLines(source)) yield* lineRows(source);
  else yield* documentRows(source, expected.map(columnKey), context);
}
