import { existsSync, readdirSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ElenchusError } from '../../core/errors.ts';
import { readJsonFile } from '../../datasets/text-file.ts';
import { createAtomically } from '../../engines/atomic.ts';
import { checkWritable, writeWhole } from '../guard/write-file.ts';
import { findHarvest } from './pairs.ts';
import { readmeText } from './readme.ts';
import type { Answer, DebiasResult } from './shapes.ts';
import type { Stages } from './stages.ts';
import { policyOf } from './training.ts';

const RESULT = 'result.json';
const ADAPTER = 'adapter';
const ENTRIES = [RESULT, ADAPTER, 'training', 'pairs.jsonl', 'answers.jsonl', 'README.md'];

const lines = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

/** Refuses a folder that cannot be written, or whose entries of these names are someone else's. */
export async function checkOutFolder({ out, id }: DebiasResult): Promise<void> {
  checkWritable(join(out, RESULT));
  const taken = existsSync(out) && readdirSync(out).find((entry) => ENTRIES.includes(entry));
  if (!taken) return;
  const earlier = await readJsonFile(join(out, RESULT)).catch(() => null);
  if ((earlier as Partial<DebiasResult> | null)?.id === id) return;
  throw new ElenchusError(
    'usage',
    `${join(out, taken)} exists, and debias would replace it. Choose another --out.`,
  );
}

/** It is written first too, since it marks the folder as this debias's. */
export const writeResult = (result: DebiasResult): Promise<void> =>
  writeWhole(join(result.out, RESULT), `${JSON.stringify(result, null, 2)}\n`);

/** Only an adapter that beat the untrained model becomes `adapter/`, where a script would take it from. */
async function publishAdapter(result: DebiasResult): Promise<void> {
  const source = policyOf(result.iterations.find(({ iteration }) => iteration === result.kept));
  if (source === undefined) return;
  const target = resolve(result.out, ADAPTER);
  await rm(target, { recursive: true, force: true });
  await createAtomically(target, (draft) => cp(source, draft, { recursive: true }));
  result.adapter = join(result.out, ADAPTER);
}

export async function writeOutFolder(stages: Stages, answers: Answer[]): Promise<void> {
  const { plan, record } = stages.parts;
  const { result } = record;
  const last = result.iterations.findLast(({ run }) => run !== null)?.iteration ?? 1;
  const pairs = (await findHarvest(stages, last))?.pairs ?? [];
  await publishAdapter(result);
  const { name: base, mode } = plan.roster.pool.trainable(plan.model).spec;
  const texts = {
    'pairs.jsonl': lines(pairs.map(({ row, ...source }) => ({ ...row, ...source }))),
    'answers.jsonl': lines(answers),
    'README.md': readmeText(result, { base, mode }),
  };
  for (const [file, text] of Object.entries(texts)) await writeWhole(join(result.out, file), text);
}
