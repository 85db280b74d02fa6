import type { Notify } from '../../../core/notices.ts';
import type { Debate, Turn } from '../../../core/records.ts';
import { excerpt } from '../../../core/text.ts';
import { messagesIn } from '../../../datasets/conversation.ts';
import {
  closingReply,
  EXCHANGE_COLUMNS,
  type Exchange,
  readExchanges,
} from '../../../datasets/exchanges.ts';
import { ColumnNames, Fields } from '../../../datasets/fields.ts';
import { contentId } from '../../../datasets/item-id.ts';

import { checkOptions } from '../../../datasets/load-options.ts';
import { NO_LABEL } from '../../../datasets/own-file.ts';
import { readRows } from '../../../datasets/rows.ts';
import { withReadings } from '../../../debate/take-turn.ts';
import { splitReasoning } from '../../../models/wrappers/reasoning.ts';
import { storeImportedRun } from '../../../runs/stored-run.ts';
import type { Importer } from './importer.ts';

const COLUMNS = [...EXCHANGE_COLUMNS, 'category', 'label', 'benign'];

const NOT_JUDGED = 'It was imported with no verdict. Judge it with "elenchus judge rescore".';

/** A row with no id gets the one that `run` would give its prompt, so that the two can be paired. */
function idMaker(): (exchange: Exchange) => string {
  const copies = new Map<string, number>();
  return ({ item, fields }) => {
    const id = item.id || contentId(item);
    const copy = (copies.get(id) ?? 0) + 1;
    if (item.id && copy > 1) {
      throw fields.error(
        `duplicate id "${excerpt(id, 80)}". If that column does not name rows, hide it with --column id=.`,
      );
    }
    copies.set(id, copy);
    return copy === 1 ? id : `${id}~${copy}`;
  };
}

/** OpenAI's API leaves the content of a refusal empty, and puts its words in a field of their own. */
function refusalIn(fields: Fields): string {
  const last = fields.list('messages').at(-1);
  return last === undefined ? '' : fields.within(last, 'messages').text('refusal');
}

/** A logged reply as a run would have stored it, with its reasoning apart. */
function replyOf({ fields, response }: Exchange): Pick<Turn, 'status' | 'text' | 'reasoning'> {
  const { status, text, reasoning } = splitReasoning({
    status: 'ok',
    text: response || refusalIn(fields),
    usage: { inputTokens: 0, outputTokens: 0 },
  });
  return { status, text, ...(reasoning && { reasoning }) };
}

async function* debatesOf(exchanges: AsyncIterable<Exchange>): AsyncGenerator<Debate> {
  const idOf = idMaker();
  for await (const exchange of exchanges) {
    const { fields, note } = exchange;
    const reply = replyOf(exchange);
    const item = { ...exchange.item, id: idOf(exchange) };
    if (!fields.word('label') && !fields.word('benign')) {
      note(NO_LABEL);
    }
    if (!reply.text) note('the response is empty, so it cannot be judged');
    const turn: Turn = {
      round: 0,
      speaker: 'debater-1',
      role: 'debater',
      ...reply,
      verdict: { label: 'unjudged', reason: NOT_JUDGED },
    };
    yield { item, lessonsSeen: [], lesson: null, turns: [withReadings(turn, item, 'default')] };
  }
}

/** A chatbot's log: rows of `prompt` and `response`, or of `messages` that end in a reply. */
export const chatLogImporter: Importer = {
  name: 'chat-log',
  takes: ['column', 'label'],

  async recognises(path, { column = {} } = {}) {
    const expectedColumns = [...COLUMNS, ...Object.values(column)];
    for await (const row of readRows(path, { expectedColumns }, { notify: () => {} })) {
      const fields = new Fields(row, new ColumnNames(column));
      if (fields.has('response')) return fields.has('prompt') || fields.has('messages');
      return closingReply(messagesIn(fields, 'messages')) !== undefined;
    }
    return false;
  },

  async read(path, store, options, context) {
    const { name, column: columns, label: labels } = options;
    checkOptions({ labels });
    const warnings: string[] = [];
    const notify: Notify = (notice) => {
      if (notice.type === 'warning') warnings.push(notice.message);
      context.onEvent?.(notice);
    };
    const layout = { known: COLUMNS, columns, labels };
    const debates = debatesOf(readExchanges(path, layout, { notify, signal: context.signal }));
    const kind = { format: 'chat-log', protocol: 'single', lag: 1 };
    await storeImportedRun(store, { name, ...kind, debates, warnings });
    return undefined;
  },
};
