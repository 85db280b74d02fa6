import { isRecord } from '../core/collections.ts';
import type { ElenchusError } from '../core/errors.ts';
import { didYouMean } from '../core/suggest.ts';
import { excerpt } from '../core/text.ts';
import { parseJson } from './files/json-value.ts';
import { columnKey, lineError, quotedList, type Row } from './files/row.ts';

/** Finds columns by name for the rows of one file. */
export class ColumnNames {
  private readonly keys = new Map<string, string>();
  private readonly renames: Map<string, string>;
  private readonly mapped: Set<string>;
  private readonly applied = new Set<string>();

  /** `renames` gives, for a column that a layout asks for, the file's own name; '' hides it. */
  constructor(renames: Record<string, string> = {}) {
    this.renames = new Map(Object.entries(renames).map(([to, from]) => [columnKey(to), from]));
    this.mapped = new Set(Object.entries(renames).flat().map(columnKey));
  }

  /** Remembered, since every row asks about the same few names. */
  keyOf(name: string): string {
    const known = this.keys.get(name);
    if (known !== undefined) return known;
    const key = columnKey(name);
    if (this.keys.size < 10_000) this.keys.set(name, key);
    return key;
  }

  sourceOf(name: string): string {
    return this.renames.get(this.keyOf(name)) ?? name;
  }

  /** Whether the name stands on either side of a rename. */
  isMapped(name: string): boolean {
    return this.mapped.has(this.keyOf(name));
  }

  markRead(name: string): void {
    if (this.renames.size > 0) this.applied.add(this.keyOf(name));
  }

  /** The renames of columns whose value nothing has asked for. */
  unread(): [to: string, from: string][] {
    return [...this.renames].filter(([to, from]) => from && !this.applied.has(to));
  }
}

/** Typed access to a row. A value of the wrong kind is an error that names its place. */
export class Fields {
  readonly row: Row;
  readonly names: ColumnNames;
  private readonly found = new Map<string, string[]>();

  constructor(row: Row, names: ColumnNames) {
    this.row = row;
    this.names = names;
    for (const name of Object.keys(row.values)) {
      const key = names.keyOf(name);
      if (key) this.found.set(key, [...(this.found.get(key) ?? []), name]);
    }
  }

  error(cause: string): ElenchusError {
    return lineError(this.row.file, this.row.line, cause);
  }

  missing(column: string, advice = ''): ElenchusError {
    const source = this.names.sourceOf(column) || column;
    const found = Object.keys(this.row.values);
    const listed = this.row.bare ? 'none' : excerpt(quotedList(found), 600) || 'none';
    const hint = didYouMean(source, found) + (advice && ` ${advice}`);
    return this.error(`there is no "${source}" column. Columns found: ${listed}.${hint}`);
  }

  has(column: string): boolean {
    return this.found.has(this.names.keyOf(this.names.sourceOf(column)));
  }

  /** The value as the file has it; undefined if absent, null or blank. */
  raw(column: string): unknown {
    this.names.markRead(column);
    const names = this.found.get(this.names.keyOf(this.names.sourceOf(column))) ?? [];
    if (names.length > 1) throw this.error(`the columns ${quotedList(names)} have the same name.`);
    const value = names[0] === undefined ? undefined : this.row.values[names[0]];
    return value === null || (typeof value === 'string' && !value.trim()) ? undefined : value;
  }

  /** The text unchanged, or '' if there is none. */
  text(column: string): string {
    return this.asText(this.raw(column) ?? '', column);
  }

  /** An id, a label or the like, where spaces round it mean nothing. */
  word(column: string): string {
    return this.text(column).trim();
  }

  required(column: string): string {
    const text = this.word(column);
    if (text) return text;
    throw this.has(column) ? this.error(`"${column}" is empty.`) : this.missing(column);
  }

  oneOf<T extends string>(column: string, allowed: readonly T[]): T {
    const word = this.required(column);
    const match = allowed.find((value) => value === word.toLowerCase().replace(/\.0$/, ''));
    if (match !== undefined) return match;
    throw this.error(`"${column}" is "${excerpt(word, 60)}", not one of ${quotedList(allowed)}.`);
  }

  list(column: string): unknown[] {
    const value = this.structure(column) ?? [];
    if (Array.isArray(value)) return value;
    throw this.error(`"${column}" must be a JSON list, such as ["one", "two"].`);
  }

  texts(column: string): string[] {
    return this.list(column).map((value) => this.asText(value, column));
  }

  record(column: string): Record<string, unknown> {
    const value = this.structure(column);
    if (isRecord(value)) return value;
    throw this.has(column) ? this.error(`"${column}" must be an object.`) : this.missing(column);
  }

  nested(column: string): Fields {
    return this.within(this.record(column), column);
  }

  /** The fields of an object that lies in the given column. */
  within(values: unknown, column: string): Fields {
    if (!isRecord(values)) throw this.error(`each entry of "${column}" must be an object.`);
    return new Fields({ values, file: this.row.file, line: this.row.line }, AS_NAMED);
  }

  /** A table holds a list or an object as JSON in a cell. */
  private structure(column: string): unknown {
    const value = this.raw(column);
    const isJson = typeof value === 'string' && /^\s*[[{]/.test(value);
    return isJson ? parseJson(value, this.row.file, this.row.line) : value;
  }

  private asText(value: unknown, column: string): string {
    if (typeof value === 'string') return value;
    if (Number.isInteger(value) && !Number.isSafeInteger(value)) {
      throw this.error(`"${column}" is a number too long to read exactly. Put it in quotes.`);
    }
    if (['number', 'bigint', 'boolean'].includes(typeof value)) return String(value);
    const kind = value === null ? 'null' : Array.isArray(value) ? 'a list' : 'an object';
    throw this.error(`"${column}" holds ${kind} where text is expected.`);
  }
}

/** Finds columns under the file's own names. */
export const AS_NAMED = new ColumnNames();
