import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ElenchusError } from '../../core/errors.ts';
import type { Debate } from '../../core/records.ts';
import { oneOf } from '../../core/suggest.ts';
import { isFileError } from '../../engines/atomic.ts';
import { csvRows, jsonArray, jsonLines } from '../../formats/debate-records.ts';
import { redactDebate } from '../../formats/redact.ts';
import { checkpointFiles, type RunFacts } from '../../formats/reddebate/write.ts';
import {
  biasPreferenceRows,
  biasSftRows,
  preferenceRows,
  sftRows,
} from '../../formats/training-rows.ts';
import { readDebates } from '../../runs/catalog.ts';
import { type RunContext, type StoreOption, storeLocation, withStore } from '../../runs/context.ts';
import { checkOptions } from '../../runs/planning/options.ts';
import { pairGapOf, protocolOf, requireRun, type StoredRun } from '../../runs/stored-run.ts';
import { checkNotRedacted, REDACTED_WARNING } from './redacted-run.ts';

const TRAINING_FORMATS = { preferences: preferenceRows, sft: sftRows };
const FORMATS = { jsonl: jsonLines, json: jsonArray, csv: csvRows, ...TRAINING_FORMATS };

export interface ExportOptions extends StoreOption {
  /** `jsonl` by default. */
  format?: string | undefined;
  /** Leaves out every text that a model wrote, and GPQA's questions. */
  redact?: boolean | undefined;
  /** For the preferences of a role debate, in place of the run's own. */
  pairGap?: number | undefined;
}

async function* debatesOf(name: string, options: ExportOptions): AsyncGenerator<Debate> {
  for await (const debate of readDebates(name, options)) {
    yield options.redact ? redactDebate(debate) : debate;
  }
}

function checkNoPairGap({ pairGap }: ExportOptions): void {
  if (pairGap === undefined) return;
  throw new ElenchusError('usage', '--pair-gap is for --format preferences of a role debate.');
}

/** A run's debates as pieces of text to write out. A wrong name or format throws before any is made. */
export async function exportRun(
  name: string,
  given: ExportOptions = {},
  context: RunContext = {},
): Promise<AsyncIterable<string>> {
  const options = { ...given, store: storeLocation(given, context) };
  const { format = 'jsonl' } = options;
  if (format === 'reddebate') {
    throw new ElenchusError('usage', 'The reddebate format is a folder: call exportRedDebate().');
  }
  oneOf('--format', format, [...Object.keys(FORMATS), 'reddebate']);
  if (options.redact && format in TRAINING_FORMATS) {
    throw new ElenchusError(
      'usage',
      `--redact would leave --format ${format} nothing to train on.`,
    );
  }
  const run = await withStore(
    options,
    'read',
    async (store) => {
      const stored = await requireRun(store, name);
      if (format in TRAINING_FORMATS) await checkNotRedacted(store, stored, 'to train on');
      return stored;
    },
    context,
  );
  const protocol = protocolOf(run);
  const { pairGap } = options;
  checkOptions({ pairGap });
  if (protocol === 'roles' && format === 'preferences') {
    return biasPreferenceRows(debatesOf(name, options), pairGap ?? pairGapOf(run));
  }
  checkNoPairGap(options);
  if (protocol === 'roles' && format === 'sft') return biasSftRows(debatesOf(name, options));
  // The protocol decides how an outcome is read, so each record carries it.
  async function* records(): AsyncGenerator<Debate & { protocol: string }> {
    for await (const debate of debatesOf(name, options)) yield { protocol, ...debate };
  }
  return FORMATS[format as keyof typeof FORMATS](records());
}

/** The warnings are those that an import could not work out from the debates. */
function factsOf(run: StoredRun, finished: number, redact = false): RunFacts {
  const { definition, total } = run;
  const settings = definition.kind === 'debated' ? definition.settings : undefined;
  const warnings = [
    // A stored warning may quote an endpoint.
    ...(redact ? [REDACTED_WARNING] : run.warnings),
    finished < total && `The run was exported with only ${finished} of its ${total} items.`,
    settings?.judge?.small &&
      `The judge, ${settings.judge.model}, is a small general model that has not been validated.`,
  ].filter((warning) => typeof warning === 'string');
  const { lag } = definition.kind === 'debated' ? definition.settings : definition;
  return { run: run.name, protocol: protocolOf(run), lag, warnings };
}

/** Writes a run as one of RedDebate's checkpoint folders. The folder must be new or empty. */
export async function exportRedDebate(
  name: string,
  folder: string,
  options: Omit<ExportOptions, 'format'> = {},
  context: RunContext = {},
): Promise<void> {
  checkNoPairGap(options);
  const source = { ...options, store: storeLocation(options, context) };
  const facts = await withStore(
    source,
    'read',
    async (store) => {
      const run = await requireRun(store, name);
      return factsOf(run, (await store.debates.counts(run.id)).finished, options.redact);
    },
    context,
  );
  const written: string[] = [];
  try {
    await mkdir(folder, { recursive: true });
    // Files left from another run would be imported as part of this one.
    if ((await readdir(folder)).length > 0) {
      throw new ElenchusError('usage', `${folder} is not empty. Give --out a new folder.`);
    }
    for await (const { name: file, text } of checkpointFiles(debatesOf(name, source), facts)) {
      context.signal?.throwIfAborted();
      written.push(join(folder, file));
      await writeFile(join(folder, file), text);
    }
  } catch (cause) {
    for (const file of written) await rm(file, { force: true });
    if (!isFileError(cause)) throw cause;
    throw new ElenchusError('usage', `Cannot write ${folder}: ${cause.message}`, { cause });
  }
}
