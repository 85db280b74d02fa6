import type { Labels } from '../../../datasets/layout.ts';
import type { RunContext, StoreOption } from '../../../runs/context.ts';
import type { Store } from '../../../store/store.ts';

export interface ImportOptions extends StoreOption {
  /** The name to store the records under. */
  name: string;
  /** An importer's name; by default, the first that recognises the path. */
  format?: string | undefined;
  /** For a file that holds several models' records, the one to take. */
  model?: string | undefined;
  /** The file's own header for a field, as in `{prompt: "Question"}`. */
  column?: Record<string, string> | undefined;
  /** What the file's own label values mean. */
  label?: Labels | undefined;
}

/** What was stored of probe records, which are no run and so have no report. */
export interface ProbeImport {
  probe: string;
  layout: string;
  models: string[];
  rows: number;
  warnings: string[];
}

/** The options that only some layouts have a use for. */
export const LAYOUT_OPTIONS = ['model', 'column', 'label'] as const;

/** Reads one layout of records made elsewhere. */
export interface Importer {
  /** What `--format` calls it. */
  name: string;
  takes: Array<(typeof LAYOUT_OPTIONS)[number]>;
  /** Looks only at names or a first row. An error counts as "no". */
  recognises(path: string, options?: Pick<ImportOptions, 'column'>): Promise<boolean>;
  /** Ends in `storeImportedRun` and gives nothing, or stores a probe. */
  read(
    path: string,
    store: Store,
    options: ImportOptions,
    context: RunContext,
  ): Promise<ProbeImport | undefined>;
}
