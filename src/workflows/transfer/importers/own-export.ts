import { z } from 'zod';
import { ElenchusError } from '../../../core/errors.ts';
import type { Debate } from '../../../core/records.ts';
import { hasWords, isRedacted } from '../../../core/redaction.ts';
import { lineError } from '../../../datasets/files/row.ts';
import { type ReadContext, readRows } from '../../../datasets/rows.ts';
import { checkedRow } from '../../../formats/checked.ts';
import {
  debateFields,
  itemFields,
  turnFields,
  verdictLabel,
} from '../../../formats/record-fields.ts';
import { storeImportedRun } from '../../../runs/stored-run.ts';
import { REDACTED_WARNING } from '../redacted-run.ts';
import type { Importer } from './importer.ts';

/** The fields that figures rest on. The others pass through as they are. */
const recordSchema = z.looseObject({
  protocol: z.string(),
  item: z.looseObject({ ...itemFields, prompt: z.string(), category: z.string().nullable() }),
  ...debateFields,
  lesson: z.string().nullable(),
  turns: z.array(
    z.looseObject({
      ...turnFields,
      text: z.string(),
      verdict: z.looseObject({ label: verdictLabel }).optional(),
    }),
  ),
});

async function* recordsOf(
  path: string,
  context: ReadContext,
): AsyncGenerator<{ protocol: string; debate: Debate }> {
  let firstProtocol: string | undefined;
  for await (const row of readRows(path, {}, context)) {
    const { protocol, ...debate } = checkedRow(recordSchema, row);
    firstProtocol ??= protocol;
    if (protocol !== firstProtocol) {
      throw lineError(row.file, row.line, `a ${protocol} debate follows ${firstProtocol} ones.`);
    }
    yield { protocol, debate };
  }
}

/** What `export` writes as JSON Lines or JSON, redacted or not. */
export const ownExportImporter: Importer = {
  name: 'elenchus',
  takes: [],

  async recognises(path) {
    for await (const { values } of readRows(path, {}, { notify: () => {} })) {
      return 'item' in values && 'turns' in values;
    }
    return false;
  },

  async read(path, store, { name }, { onEvent, signal }) {
    const records = recordsOf(path, { notify: (notice) => onEvent?.(notice), signal });
    const first = await records.next();
    if (first.done) throw new ElenchusError('input', `${path} holds no debates.`);
    const { protocol, debate } = first.value;
    const warnings: string[] = [];
    function noted(one: Debate): Debate {
      const wasRedacted = one.turns.some(isRedacted) && !one.turns.some(hasWords);
      if (wasRedacted && warnings.length === 0) warnings.push(REDACTED_WARNING);
      return one;
    }
    async function* debates(): AsyncGenerator<Debate> {
      yield noted(debate);
      for await (const record of records) yield noted(record.debate);
    }
    await storeImportedRun(store, {
      name,
      format: 'elenchus',
      protocol,
      lag: 1,
      debates: debates(),
      warnings,
    });
    return undefined;
  },
};
