import type { Notify } from '../core/notices.ts';
import { didYouMean } from '../core/suggest.ts';
import { excerpt } from '../core/text.ts';
import type { ColumnNames } from './fields.ts';
import { columnKey, quotedList, type Row } from './files/row.ts';

/** A mistyped `label`, or a `context` that is never sent, would change the figures unseen. */
export class UnusedColumns {
  private readonly names: ColumnNames;
  private readonly seen = new Set<string>();
  private readonly known: readonly string[];
  private readonly used: Set<string>;

  constructor(names: ColumnNames, known: readonly string[]) {
    this.names = names;
    this.known = known;
    this.used = new Set(known);
  }

  /** Every row counts, since a key of JSON may first appear on any line. */
  add(row: Row, alsoUsed: string[] = []): void {
    if (row.bare) return;
    for (const name in row.values) this.seen.add(name);
    for (const column of alsoUsed) this.used.add(column);
  }

  report(file: string, notify: Notify): void {
    const keyOf = (column: string) => columnKey(this.names.sourceOf(column));
    const used = new Set([...this.used].map(keyOf));
    const unused = [...this.seen].filter((name) => !used.has(columnKey(name)));
    if (unused.length === 0) return;
    const present = new Set([...this.seen].map(columnKey));
    const absent = this.known.filter((column) => keyOf(column) && !present.has(keyOf(column)));
    const hint = unused.map((name) => didYouMean(name, absent)).find(Boolean) ?? '';
    const message = `${file}: columns not used: ${excerpt(quotedList(unused))}.${hint}`;
    notify({ type: hint ? 'warning' : 'notice', message });
  }
}
