import { cp, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { jsonFile, jsonLine } from '../../core/json.ts';
import { createAtomically } from '../../engines/atomic.ts';
import { checkNotTaken, RESULT_FILE } from '../staged/out-folder.ts';
import { checkWritable, writeWhole } from '../write-file.ts';
import { findHarvest } from './pairs.ts';
import { readmeText } from './readme.ts';
import type { Answer, DebiasResult } from './shapes.ts';
import type { Stages } from './stages.ts';
import { policyOf } from './training.ts';

const ADAPTER = 'adapter';
const ENTRIES = [RESULT_FILE, ADAPTER, 'training', 'pairs.jsonl', 'answers.jsonl', 'README.md'];

/** Refuses a folder that cannot be written, or whose entries of these names are someone else's. */
export async function checkOutFolder({ out, id }: DebiasResult): Promise<void> {
  checkWritable(join(out, RESULT_FILE));
  await checkNotTaken(out, {
    workflow: 'debias',
    entries: ENTRIES,
    isOurs: (earlier) => earlier.id === id,
  });
}

export const writeResult = (result: DebiasResult): Promise<void> =>
  writeWhole(join(result.out, RESULT_FILE), jsonFile(result));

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
    'pairs.jsonl': pairs.map(({ row, ...source }) => jsonLine({ ...row, ...source })).join(''),
    'answers.jsonl': answers.map(jsonLine).join(''),
    'README.md': readmeText(result, { base, mode }),
  };
  for (const [file, text] of Object.entries(texts)) await writeWhole(join(result.out, file), text);
}
