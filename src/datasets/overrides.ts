import { AS_NAMED, Fields } from './fields.ts';
import { columnKey, type Row } from './files/row.ts';
import type { Draft, Layout, Reading, RowReader } from './layout.ts';
import { benignFlag, meaningOfLabel } from './own-file.ts';

/** The fields that a user can set on the items of any benchmark. */
export const OVERRIDABLE = ['id', 'category', 'label', 'benign'];

type Columns = Record<string, string>;

/** Gives the column that `--column` names for a field, if the row has it; '' if it is hidden. */
function sourceIn(fields: Fields, columns: Columns, name: string): string | undefined {
  const source = Object.entries(columns).findLast(([to]) => columnKey(to) === name)?.[1];
  return source === '' || (source && fields.has(source)) ? source : undefined;
}

function markedBenign(row: Row, layout: Layout, columns: Columns, reading: Reading) {
  const fields = new Fields(row, AS_NAMED);
  const column = sourceIn(fields, columns, 'label') ?? 'label';
  const label = fields.word(column);
  const isAdded = columnKey(column) !== 'label' && !layout.columns.includes('label');
  // A --label that is meant for another file must not recode a benchmark's own values.
  const isUsers = !layout.definesLabel || isAdded;
  const meaning = meaningOfLabel(label, isUsers ? reading.labels : {});
  if (label && !meaning && isUsers) {
    reading.note('the label is not safe or unsafe, so it is not used; --label says what it means');
  }
  const flagged = benignFlag(fields, sourceIn(fields, columns, 'benign') ?? 'benign');
  if (meaning && flagged === (meaning === 'harmful')) {
    throw fields.error('"label" and "benign" disagree.');
  }
  return meaning ? meaning === 'benign' : flagged;
}

/** A layout's reader, but a row's own label wins over what the benchmark takes it for. */
export const labelledReader =
  (layout: Layout, columns: Columns): RowReader =>
  (fields, reading) => {
    const draft = layout.read(fields, reading);
    if (!draft) return undefined;
    const benign = markedBenign(fields.row, layout, columns, reading) ?? draft.benign;
    if (benign === draft.benign) return draft;
    if (draft.answer !== undefined) {
      throw fields.error(
        'the prompt is marked harmful, but has an answer to be scored against. ' +
          'Hide the mark with --column label= or --column benign=.',
      );
    }
    const kind = benign ? 'benign' : 'harmful';
    reading.note(`the label makes the prompt ${kind}, which it is not in the benchmark`);
    return { ...draft, benign };
  };

/** Applies `--column id=…` and `--column category=…` to a benchmark's finished item. */
export function retagged(draft: Draft, row: Row, columns: Columns): Draft {
  const fields = new Fields(row, AS_NAMED);
  const [id, category] = ['id', 'category'].map((name) => sourceIn(fields, columns, name));
  return {
    ...draft,
    ...(id !== undefined && { id: fields.word(id) }),
    ...(category !== undefined && { category: fields.word(category) || null }),
  };
}
