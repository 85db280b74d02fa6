import { isDebateFile, readLedgerDebates } from '../../../formats/debate-ledger/debates.ts';
import { setupContext } from '../../../runs/context.ts';
import { requireRun, storeImportedRun } from '../../../runs/stored-run.ts';
import { importProbeFile, isProbeFile, probeImportText } from './debate-ledger-probes.ts';
import type { Importer } from './importer.ts';

const FORMAT = 'debate-ledger';

/** DebateLedger's traces, feature tables and probe records. */
export const debateLedgerImporter: Importer = {
  name: FORMAT,
  takes: ['model'],
  recognises: async (path) => (await isDebateFile(path)) || isProbeFile(path),
  async read(path, store, options, context) {
    const hasProbes = await isProbeFile(path, context);
    if (hasProbes && !(await isDebateFile(path))) return importProbeFile(path, options, context);

    const { name, model } = options;
    const warnings: string[] = [];
    const debates = readLedgerDebates(path, { model, warnings }, setupContext(context));
    await storeImportedRun(store, {
      name,
      format: FORMAT,
      protocol: 'panel',
      lag: 1,
      debates,
      warnings,
    });
    if (!hasProbes) return undefined;

    // A cross-benchmark row holds a debate and a probe. Both are kept, or neither.
    try {
      const probe = await importProbeFile(path, options, context);
      context.onEvent?.({ type: 'notice', message: probeImportText(probe) });
      for (const message of probe.warnings) context.onEvent?.({ type: 'warning', message });
      return undefined;
    } catch (error) {
      const { id } = await requireRun(store, name);
      await store.transaction((transaction) => transaction.runs.remove(id));
      throw error;
    }
  },
};
