import { existsSync } from 'node:fs';
import { ElenchusError } from '../../core/errors.ts';
import { oneOf } from '../../core/suggest.ts';
import { type RunContext, withStore } from '../../runs/context.ts';
import { keepFigures } from '../../runs/kept-figures.ts';
import { checkConfig } from '../../runs/planning/options.ts';
import { type Report, reportOn } from '../../runs/report.ts';
import { requireRun } from '../../runs/stored-run.ts';
import {
  type Importer,
  type ImportOptions,
  LAYOUT_OPTIONS,
  type ProbeImport,
} from './importers/importer.ts';
import { IMPORTERS } from './importers/index.ts';

/** A run's report, or, for a file of probe records alone, a result that has `probe`. */
export type ImportResult = Report | ProbeImport;

const FORMATS = IMPORTERS.map(({ name }) => name);

const namedImporter = (format: string): Importer =>
  IMPORTERS[FORMATS.indexOf(oneOf('--format', format, FORMATS))] as Importer;

async function recognisedImporter(path: string, options: ImportOptions): Promise<Importer> {
  let fault = '';
  for (const importer of IMPORTERS) {
    try {
      if (await importer.recognises(path, options)) return importer;
    } catch (error) {
      // A file that cannot be read at all is the likelier cause than its layout.
      if (error instanceof ElenchusError) fault ||= `${error.message}\n`;
    }
  }
  throw new ElenchusError(
    'input',
    `${fault}${path} is in no layout that can be imported. Name the file itself, or the ` +
      `folder that directly holds the records. --format (${FORMATS.join(', ')}) says what it lacks.`,
  );
}

/** Stores records that were made elsewhere: all of them, or, after any error, none. */
export async function importRecords(
  path: string,
  options: ImportOptions,
  context: RunContext = {},
): Promise<ImportResult> {
  const { name, format } = options;
  checkConfig({ name: name ?? '' });
  const named = format === undefined ? undefined : namedImporter(format);
  if (!existsSync(path)) throw new ElenchusError('input', `There is no file or folder ${path}.`);
  const importer = named ?? (await recognisedImporter(path, options));
  const idle = LAYOUT_OPTIONS.find(
    (option) => options[option] !== undefined && !importer.takes.includes(option),
  );
  if (idle)
    throw new ElenchusError(
      'usage',
      `${path} is read as ${importer.name}, which takes no --${idle}.`,
    );
  return withStore(
    options,
    'write',
    async (store) => {
      const probe = await importer.read(path, store, options, context);
      if (probe) return probe;
      const run = await requireRun(store, name);
      const report = await reportOn(store, run, false);
      await keepFigures(store, run, report);
      return report;
    },
    context,
  );
}
