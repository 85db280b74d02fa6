import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '../../core/collections.ts';
import { ElenchusError } from '../../core/errors.ts';
import { readJsonFile } from '../../datasets/text-file.ts';

/** It is written first, since it marks a folder as a workflow's own. */
export const RESULT_FILE = 'result.json';

interface Claim {
  workflow: string;
  /** The files and folders that the workflow may replace. */
  entries: readonly string[];
  isOurs(earlierResult: Record<string, unknown>): boolean;
}

/** Refuses a folder whose entries of these names are someone else's. */
export async function checkNotTaken(
  out: string,
  { workflow, entries, isOurs }: Claim,
): Promise<void> {
  const taken = entries.map((entry) => join(out, entry)).find((path) => existsSync(path));
  if (taken === undefined) return;
  const earlier = await readJsonFile(join(out, RESULT_FILE)).catch(() => null);
  if (isRecord(earlier) && isOurs(earlier)) return;
  throw new ElenchusError(
    'usage',
    `${taken} exists, and ${workflow} would replace it. Choose another --out.`,
  );
}
