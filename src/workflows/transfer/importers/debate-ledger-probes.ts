import { ElenchusError } from '../../../core/errors.ts';
import type { ProbeRow } from '../../../core/probe-rows.ts';
import { counted } from '../../../core/text.ts';
import { fileError, lineError, quotedList } from '../../../datasets/files/row.ts';
import { type ReadContext, readRows } from '../../../datasets/rows.ts';
import {
  modelInProbeFileName,
  PROBE_COLUMNS,
  type ProbeLayout,
  probeLayoutOf,
  probeRowsIn,
} from '../../../formats/debate-ledger/probes.ts';
import { type RunContext, setupContext, withStore } from '../../../runs/context.ts';
import { addProbe, findProbe, holdingProbe, savePage } from '../../probe/store.ts';
import type { ImportOptions, ProbeImport } from './importer.ts';

const ROWS_PER_PAGE = 500;
const READ_OPTIONS = { expectedColumns: PROBE_COLUMNS };

type CostedRow = ProbeRow & { cost: number | null };

/** Whether the first row is one of DebateLedger's probe records. */
export async function isProbeFile(path: string, { signal }: RunContext = {}): Promise<boolean> {
  for await (const { values } of readRows(path, READ_OPTIONS, { signal, notify: () => {} })) {
    return probeLayoutOf(values) !== null;
  }
  return false;
}

async function readProbeFile(
  path: string,
  givenModel: string | undefined,
  context: ReadContext,
): Promise<{ layout: ProbeLayout; rows: CostedRow[]; warnings: string[] }> {
  let layout: ProbeLayout | null = null;
  const rows: CostedRow[] = [];
  const remarks = new Map<string, Set<string>>();
  for await (const row of readRows(path, READ_OPTIONS, context)) {
    const found = probeLayoutOf(row.values);
    if (found && layout && found !== layout) {
      throw lineError(row.file, row.line, `this is a ${found} row among ${layout} rows.`);
    }
    layout ??= found;
    if (!layout) {
      const columns = quotedList(Object.keys(row.values));
      const cause = `this is no sa_causal, r5 or cross_benchmark row. Its fields: ${columns}.`;
      throw lineError(row.file, row.line, cause);
    }
    const remark = (what: string): void =>
      void remarks.set(what, (remarks.get(what) ?? new Set()).add(`${row.file}, line ${row.line}`));
    for (const read of probeRowsIn(row, layout, remark)) {
      const model = read.model ?? givenModel ?? modelInProbeFileName(row.file);
      if (!model) throw lineError(row.file, row.line, 'the row names no model. Give --model.');
      rows.push({ ...read, model });
    }
  }
  if (!layout || rows.length === 0) throw fileError(path, 'there are no probe rows to import.');
  const warnings = [...remarks].map(
    ([what, places]) => `Rows that ${what}: ${places.size} (first at ${[...places][0]}).`,
  );
  return { layout, rows, warnings };
}

const modelsOf = (rows: ProbeRow[]): string[] => [...new Set(rows.map(({ model }) => model))];

/** For Qwen3.5 and 3.6, DebateLedger used only the rows that have a cost. */
function withoutUnusedRows(rows: CostedRow[], warnings: string[]): ProbeRow[] {
  const costed = modelsOf(rows.filter(({ model, cost }) => cost && /qwen3[._][56]/i.test(model)));
  const used = rows.filter(({ model, cost }) => cost || !costed.includes(model));
  if (used.length < rows.length) {
    const unused = counted(rows.length - used.length, 'row');
    warnings.push(
      `Left out ${unused} of ${costed.join(', ')} with no total_cost, as DebateLedger does.`,
    );
  }
  return used.map(({ cost: _cost, ...row }) => row);
}

const repeatsIn = (rows: ProbeRow[]): number =>
  rows.length -
  new Set(
    rows.map((row) =>
      JSON.stringify([row.model, row.itemId, row.condition, row.agent, row.repeat]),
    ),
  ).size;

/** Stores the probe records of a file under `options.name`: all of them, or none. */
export async function importProbeFile(
  path: string,
  options: ImportOptions,
  context: RunContext = {},
): Promise<ProbeImport> {
  const { name, model } = options;
  const { layout, rows: all, warnings } = await readProbeFile(path, model, setupContext(context));
  const chosen = all.filter((row) => model === undefined || row.model === model);
  if (chosen.length === 0) {
    throw fileError(path, `no row is of "${model}". Its models: ${quotedList(modelsOf(all))}.`);
  }
  const rows = layout === 'sa_causal' ? withoutUnusedRows(chosen, warnings) : chosen;
  const repeats = repeatsIn(rows);
  if (repeats > 0) {
    warnings.push(`Rows that repeat a question, condition and agent, all counted: ${repeats}.`);
  }

  const models = modelsOf(rows);
  const pages = Math.ceil(rows.length / ROWS_PER_PAGE);
  await withStore(
    options,
    'write',
    (store) =>
      holdingProbe(store, name, async () => {
        if (await findProbe(store, name)) {
          throw new ElenchusError(
            'conflict',
            `A probe named "${name}" exists. Choose another --name.`,
          );
        }
        await addProbe(
          store,
          { name, source: layout, models, pages, warnings },
          async (writing) => {
            for (let page = 0; page < pages; page++) {
              const start = page * ROWS_PER_PAGE;
              await savePage(writing, name, page, rows.slice(start, start + ROWS_PER_PAGE));
            }
          },
        );
      }),
    context,
  );
  return { probe: name, layout, models, rows: rows.length, warnings };
}

export const probeImportText = ({ probe, models, rows }: ProbeImport): string =>
  `Imported ${counted(rows, 'probe row')} of ${models.join(', ')} as the probe "${probe}". "elenchus probe show" gives its alphas.`;
