import { type Stats, statSync } from 'node:fs';
import { ElenchusError } from '../core/errors.ts';

function statOf(file: string): Stats | undefined {
  try {
    return statSync(file);
  } catch {
    // Writing names the cause, if there is one.
    return undefined;
  }
}

/** A slip must cost neither a data file nor the store, nor take `--redact` for the file's name. */
export function checkHtmlTarget(file: string): void {
  const refuse = (cause: string): never => {
    throw new ElenchusError(
      'usage',
      `--html needs the name of a file, such as report.html${cause}.`,
    );
  };
  if (file === '') refuse('');
  if (file.startsWith('-')) refuse(`, and not ${file}`);
  const found = statOf(file);
  if (found?.isDirectory() || /[\\/]$/.test(file)) refuse(`, and ${file} is a folder`);
  if (found?.isFile() && found.size > 0 && !/\.html?$/i.test(file)) {
    refuse(`. ${file} exists, and only a file that ends in .html is replaced`);
  }
}
