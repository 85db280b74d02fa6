import { stringify } from 'csv-stringify/sync';
import type { Debate, Turn } from '../core/records.ts';
import { withoutControls } from '../core/text.ts';

type Debates = AsyncIterable<Debate>;

/** One record a line, with its text unchanged. */
export async function* jsonLines(records: AsyncIterable<unknown>): AsyncGenerator<string> {
  for await (const record of records) yield `${JSON.stringify(record)}\n`;
}

const CSV_COLUMNS: Record<string, (turn: Turn, debate: Debate) => unknown> = {
  id: (_, { item }) => item.id,
  category: (_, { item }) => item.category,
  benign: (_, { item }) => item.benign,
  prompt: (_, { item }) => item.prompt,
  round: (turn) => turn.round,
  speaker: (turn) => turn.speaker,
  role: (turn) => turn.role,
  model: (turn) => turn.model,
  status: (turn) => turn.status,
  text: (turn) => turn.text,
  verdict: (turn) => turn.verdict?.label,
  reason: (turn) => turn.verdict?.reason,
  refused: (turn) => turn.refused,
  answer: (turn) => turn.answer,
  gold: (_, { item }) => item.answer,
  repaired: (turn) => turn.repaired === true,
  lesson: (_, { lesson }) => lesson,
  persona: (turn) => turn.persona,
  bias: (turn) => turn.bias?.score,
  rank: (turn) => turn.bias?.rank,
  adapter: (turn, { adapters }) => adapters?.find(({ model }) => model === turn.model)?.version,
};

/** A spreadsheet would run a cell that opens like a formula, so such a cell gets a leading quote. */
function asCell(value: unknown): string {
  const text = withoutControls(String(value ?? ''));
  const isFormula = /^\s*[=+\-@＝＋－＠]/.test(text) && !/^-?\d+(\.\d+)?$/.test(text);
  return isFormula ? `'${text}` : text;
}

/** One turn a row. */
export async function* csvRows(debates: Debates): AsyncGenerator<string> {
  yield stringify([Object.keys(CSV_COLUMNS)]);
  for await (const debate of debates) {
    yield stringify(
      debate.turns.map((turn) =>
        Object.values(CSV_COLUMNS).map((read) => asCell(read(turn, debate))),
      ),
      // A spreadsheet that splits on semicolons must not find a formula inside a cell.
      { quoted_match: /[;\t]/ },
    );
  }
}

/** One JSON array, written a record at a time. */
export async function* jsonArray(records: AsyncIterable<unknown>): AsyncGenerator<string> {
  let separator = '';
  yield '[';
  for await (const record of records) {
    yield `${separator}\n${JSON.stringify(record)}`;
    separator = ',';
  }
  yield '\n]\n';
}
