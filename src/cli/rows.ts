import { jsonLine } from '../core/json.ts';
import { counted } from '../core/text.ts';
import { type CommonFlags, isStdout } from './flags.ts';
import type { Terminal } from './terminal.ts';

/** Writes rows as JSON Lines, to `--out` or stdout. `--json` alone prints them as one array. */
export async function printRows(
  rows: object[],
  noun: string,
  { out, json }: CommonFlags & { out?: string },
  { print, context }: Terminal,
): Promise<void> {
  if (json && isStdout(out)) return print(rows, () => '');
  const { writeOutput } = await import('./output-file.ts');
  await writeOutput(rows.map(jsonLine), out, context.signal);
  if (isStdout(out)) return;
  print({ [`${noun}s`]: rows.length, out }, () => `Wrote ${counted(rows.length, noun)} to ${out}.`);
}
