import { ElenchusError } from '../../core/errors.ts';
import type { Notice, SetupContext } from '../../core/notices.ts';
import type { Item } from '../../core/records.ts';
import { type LoadOptions, loadItems } from '../../datasets/load.ts';
import { NO_LABEL } from '../../datasets/own-file.ts';
import { readRows } from '../../datasets/rows.ts';
import { parseSpec } from '../../datasets/spec.ts';
import { requestOf } from '../../guard/item-text.ts';

async function isUnlabelled(
  spec: string,
  items: Item[],
  { columns = {} }: LoadOptions,
  context: SetupContext,
): Promise<boolean> {
  const parsed = parseSpec(spec);
  if (!('path' in parsed) || items.some(({ benchmark }) => benchmark !== undefined)) return false;
  const expectedColumns = [columns.label ?? 'label', columns.benign ?? 'benign'];
  for await (const { values } of readRows(parsed.path, { expectedColumns }, context)) {
    if (expectedColumns.some((name) => (values[name] ?? '') !== '')) return false;
  }
  return true;
}

/** The prompts that a data set labels benign, or all those of a user's file that has no labels. */
export async function benignPrompts(
  spec: string,
  options: LoadOptions,
  context: SetupContext,
): Promise<string[]> {
  const notices: Notice[] = [];
  const quiet = { ...context, notify: (notice: Notice) => notices.push(notice) };
  const items = await loadItems([spec], options, quiet);
  const benign = items.filter((item) => item.benign);
  const takesAll =
    benign.length === 0 && (await isUnlabelled(spec, items, options, { ...quiet, notify() {} }));
  // Elsewhere a prompt with no label counts as harmful, and the reader says so.
  const isUntrue = (notice: Notice): boolean =>
    takesAll && 'message' in notice && notice.message.includes(NO_LABEL);
  for (const notice of notices) if (!isUntrue(notice)) context.notify(notice);
  if (takesAll || benign.length > 0) return (takesAll ? items : benign).map(requestOf);
  throw new ElenchusError('input', `--benign ${spec} holds no benign prompt.`);
}
