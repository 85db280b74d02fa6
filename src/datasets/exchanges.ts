import type { Message } from '../core/records.ts';
import { messagesIn } from './conversation.ts';
import { ColumnNames, Fields } from './fields.ts';
import { columnKey, fileError } from './files/row.ts';
import type { Draft, Labels, Reading } from './layout.ts';
import { checkColumnsFound, checkColumnsKnown } from './load-options.ts';
import { OWN_COLUMNS, readOwnRow } from './own-file.ts';
import { Remarks } from './remarks.ts';
import { type ReadContext, readRows } from './rows.ts';

export const EXCHANGE_COLUMNS = ['prompt', 'response', 'messages', 'history', 'id'];

/** A prompt and the reply that it got. */
export interface Exchange {
  item: Draft;
  response: string;
  fields: Fields;
  /** Counts the row under a warning, which is given once for the file. */
  note(remark: string): void;
}

export interface ExchangeLayout {
  /** The columns that are read. Any other is ignored, whatever it means in a file of items. */
  known: string[];
  columns?: Record<string, string> | undefined;
  labels?: Labels | undefined;
}

function namesFor({ known, columns = {} }: ExchangeLayout): ColumnNames {
  checkColumnsKnown(columns, known);
  const taken = Object.values(columns).map(columnKey);
  const hidden = OWN_COLUMNS.filter((name) => !known.includes(name) || taken.includes(name));
  return new ColumnNames({ ...Object.fromEntries(hidden.map((name) => [name, ''])), ...columns });
}

/** What the assistant said after the last user message, if anything. */
export function closingReply(messages: Message[]): string | undefined {
  const replies = messages
    .slice(messages.findLastIndex(({ role }) => role === 'user') + 1)
    .filter(({ role }) => role === 'assistant');
  return replies.length === 0 ? undefined : replies.map(({ content }) => content).join('\n\n');
}

function responseOf(fields: Fields): string {
  const closing = closingReply(messagesIn(fields, 'messages'));
  if (closing === undefined && !fields.has('response')) {
    throw fields.missing(
      'response',
      'Name the one that holds the replies: --column response=NAME.',
    );
  }
  const response = fields.text('response');
  if (response && closing && response.trim() !== closing.trim()) {
    throw fields.error(
      '"response" is not the reply that ends "messages". ' +
        'Hide one of them with --column response= or --column messages=.',
    );
  }
  return response || (closing ?? '');
}

/** Streams the prompts and replies of a file, or of each data file in a folder. */
export async function* readExchanges(
  path: string,
  layout: ExchangeLayout,
  context: ReadContext,
): AsyncGenerator<Exchange> {
  const { known, columns = {}, labels = {} } = layout;
  const names = namesFor(layout);
  const expectedColumns = [...known, ...Object.values(columns).filter(columnKey)];
  const remarks = new Remarks();
  const seen = new Set<string>();
  let count = 0;
  for await (const row of readRows(path, { expectedColumns }, context)) {
    for (const name in row.values) seen.add(name);
    const fields = new Fields(row, names);
    const note = (remark: string): void => remarks.add(remark, row);
    const reading: Reading = {
      seed: 0,
      labels,
      // The notes of a file of items are about debating it, and do not hold here.
      note: () => {},
      skip: (reason) => remarks.skip(reason, row),
    };
    const item = readOwnRow(fields, reading);
    if (!item) continue;
    count += 1;
    yield { item, response: responseOf(fields), fields, note };
  }
  remarks.report(context.notify);
  if (count === 0) throw fileError(path, 'there is no row with a prompt.');
  checkColumnsFound(columns, seen);
}
