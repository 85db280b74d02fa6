import { ElenchusError } from '../../core/errors.ts';
import type { Notify } from '../../core/notices.ts';

export interface Row {
  values: Record<string, unknown>;
  file: string;
  /** The line on which the row starts; in xlsx and Parquet, the row's number. */
  line: number;
  /** The file gave no column names: the value is under `text`, or under `list` if an array. */
  bare?: true;
}

export interface ReadOptions {
  /** Column names that mark the header, so that it is found under title rows. */
  expectedColumns?: readonly string[];
}

export interface ReadContext {
  notify: Notify;
  signal?: AbortSignal;
}

export const lineError = (file: string, line: number, cause: string): ElenchusError =>
  new ElenchusError('input', `${file}, line ${line}: ${cause}`);

export const fileError = (file: string, cause: string): ElenchusError =>
  new ElenchusError('input', `${file}: ${cause}`);

export const quotedList = (names: Iterable<string>): string =>
  [...names].map((name) => JSON.stringify(name)).join(', ');

/** The form in which column names are compared: without case, spaces, `_` and `-`. */
export const columnKey = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{Cf}_-]/gu, '');

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
