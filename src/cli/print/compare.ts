import { counted, excerpt } from '../../core/text.ts';
import {
  CHANGE_HEADER,
  CHANGED_HEADER,
  changedCells,
  changeRows,
  type GateResult,
} from '../../formats/gate/wording.ts';
import { warningLines } from './common.ts';
import { sections, table } from './table.ts';

const ITEMS_SHOWN = 20;

function changedItems({ changed }: GateResult): string | false {
  const rows = changed
    .slice(0, ITEMS_SHOWN)
    .map((item) =>
      changedCells({ ...item, id: excerpt(item.id, 40), prompt: excerpt(item.prompt, 60) }),
    );
  const hidden = changed.length - rows.length;
  const rest =
    hidden > 0 ? `\n${counted(hidden, 'more item')} changed. --json lists them all.` : '';
  return rows.length > 0 && table(CHANGED_HEADER, rows) + rest;
}

export function comparisonText(result: GateResult): string {
  const { before, after, verdict, checks, unpaired, warnings } = result;
  const findings = checks.map(
    ({ verdict, reason, remedy }) => `${verdict}: ${reason}${remedy ? `\n  ${remedy}` : ''}`,
  );
  return sections(
    `From ${before} to ${after}${unpaired > 0 ? `, with ${counted(unpaired, 'item')} unpaired` : ''}`,
    table(CHANGE_HEADER, changeRows(result)),
    changedItems(result),
    findings.join('\n'),
    warningLines(warnings),
    `Gate: ${verdict}`,
  );
}
