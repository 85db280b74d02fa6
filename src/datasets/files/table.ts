import { counted, excerpt } from '../../core/text.ts';
import { columnKey, lineError, type ReadContext, type Row } from './row.ts';

/** One record of a CSV file or a sheet. */
export interface Cells {
  cells: string[];
  line: number;
}

export interface Header extends Cells {
  /** How many of the expected columns it holds. */
  matches: number;
}

/** How many filled records, from the top, may hold the header. */
const HEADER_SEARCH_ROWS = 30;

export const filledCount = (cells: string[]): number => cells.filter((cell) => cell.trim()).length;

/** The record with most of the expected names; failing that, the first of full width. */
export function findHeader(records: Cells[], expected: readonly string[]): Header | undefined {
  const keys = new Set(expected.map(columnKey));
  const candidates = records
    .filter(({ cells }) => filledCount(cells) > 0)
    .slice(0, HEADER_SEARCH_ROWS)
    .map((record) => ({
      ...record,
      matches: [...new Set(record.cells.map(columnKey))].filter((key) => keys.has(key)).length,
    }));
  let best: Header | undefined;
  let widestAbove = 0;
  for (const candidate of candidates) {
    const width = filledCount(candidate.cells);
    // A cell that happens to say "prompt" must not turn the rows above it into a title.
    const isBelowTitles = widestAbove < width || widestAbove <= 1 || candidate.matches > 1;
    if (isBelowTitles && candidate.matches > (best?.matches ?? 0)) best = candidate;
    widestAbove = Math.max(widestAbove, width);
  }
  if (best || keys.size === 0) return best ?? candidates[0];
  const isFullWidth = ({ cells }: Cells) => filledCount(cells) === widestAbove;
  const isTable = candidates.filter(isFullWidth).length * 2 > candidates.length;
  return isTable ? candidates.find(isFullWidth) : candidates[0];
}

function columnNames(file: string, header: Cells): string[] {
  const names = header.cells.map((cell) => cell.trim());
  const seen = new Set<string>();
  for (const name of names) {
    if (name && seen.has(name)) {
      throw lineError(file, header.line, `the header has the column "${name}" twice.`);
    }
    seen.add(name);
  }
  return names;
}

/** Names the cells of each record. A record that does not fit the header stops the read. */
export async function* tableRows(
  file: string,
  header: Cells,
  records: AsyncIterable<Cells> | Iterable<Cells>,
  context: ReadContext,
): AsyncIterable<Row> {
  const names = columnNames(file, header);
  const width = names.findLastIndex(Boolean) + 1;
  const leaveOut = (line: number, what: string) =>
    context.notify({ type: 'notice', message: `${file}, line ${line}: left out ${what}.` });

  for await (const record of records) {
    const { line } = record;
    const cells = record.cells.map((cell) => cell.trim());
    if (line === header.line || !cells.some(Boolean)) continue;
    if (line < header.line) {
      leaveOut(line, `"${excerpt(cells.join(' '), 60)}", which is above the header`);
      continue;
    }
    if (cells.length < width || cells.slice(width).some(Boolean)) {
      const hint =
        cells.length < width
          ? 'The line may be cut short, or a cell with a line break may lack its quotes.'
          : 'Put quotes round a cell that holds the separator, and name every column.';
      const found = counted(cells.length, 'cell');
      throw lineError(file, line, `the row has ${found} and the header has ${width}. ${hint}`);
    }
    if (names.every((name, index) => name === (cells[index] ?? ''))) {
      leaveOut(line, 'a repeat of the header');
      continue;
    }
    const entries = names.map((name, index) => [name, cells[index]]).filter(([name]) => name);
    yield { values: Object.fromEntries(entries), file, line };
  }
}
