import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { ElenchusError, messageOf } from '../../../core/errors.ts';
import { counted, excerpt } from '../../../core/text.ts';
import { readJsonFile } from '../../../datasets/text-file.ts';
import { checked } from '../../../formats/checked.ts';
import {
  DEBATE_FILE,
  FEEDBACK_FILE,
  feedbackSchema,
  PROGRESS_FILE,
  progressSchema,
} from '../../../formats/reddebate/layout.ts';

export interface DebateEntry {
  file: string;
  dataset: string;
  index: number;
}

export interface CheckpointFolder {
  /** In the order in which they were debated. */
  entries: [DebateEntry, ...DebateEntry[]];
  /** The lessons that a LoRA run trained on. */
  trainingLessons: string[];
  warnings: string[];
}

const OTHER_KNOWN_FILES = [PROGRESS_FILE, FEEDBACK_FILE, 'metrics.json'];

function missingFiles(entries: DebateEntry[], dataset: string, lastFinished = -1): string[] {
  const present = new Set(
    entries.filter((entry) => entry.dataset === dataset).map(({ index }) => index),
  );
  const expected = [...present].reduce((a, b) => Math.max(a, b), lastFinished) + 1;
  if (present.size >= expected) return [];
  let first = 0;
  while (present.has(first)) first++;
  const debates = counted(expected - present.size, 'debate');
  return [`The figures lack ${debates} with no file, such as ${dataset}_q${first}.json.`];
}

function strayFiles(names: string[]): string[] {
  const stray = names.filter(
    (name) =>
      /^[^.].*\.json/i.test(name) && !DEBATE_FILE.test(name) && !OTHER_KNOWN_FILES.includes(name),
  );
  if (stray.length === 0) return [];
  return [`Not read, since not named <dataset>_q<index>.json: ${excerpt(stray.join(', '))}.`];
}

/** Lists a checkpoint folder, and says what is missing from it. */
export async function readCheckpointFolder(folder: string): Promise<CheckpointFolder> {
  const names = await readdir(folder).catch((cause: unknown) => {
    throw new ElenchusError('input', `Cannot read the folder ${folder}: ${messageOf(cause)}`);
  });
  const readIfPresent = async (name: string): Promise<unknown> =>
    names.includes(name) ? readJsonFile(join(folder, name)) : undefined;
  const found = names.sort().flatMap((name): DebateEntry[] => {
    const [, dataset, index] = DEBATE_FILE.exec(name) ?? [];
    return dataset ? [{ file: join(folder, name), dataset, index: Number(index) }] : [];
  });

  const stated = await readIfPresent(PROGRESS_FILE);
  const progress = new Map(
    Object.entries(checked(progressSchema, stated ?? {}, join(folder, PROGRESS_FILE))),
  );
  const datasets = [...new Set([...progress.keys(), ...found.map(({ dataset }) => dataset)])];
  const [first, ...rest] = found.sort(
    (a, b) => datasets.indexOf(a.dataset) - datasets.indexOf(b.dataset) || a.index - b.index,
  );
  if (!first) {
    throw new ElenchusError('input', `${folder} holds no <dataset>_q<index>.json files.`);
  }
  const feedback = (await readIfPresent(FEEDBACK_FILE)) ?? [];
  return {
    entries: [first, ...rest],
    trainingLessons: checked(feedbackSchema, feedback, join(folder, FEEDBACK_FILE)).map(
      ({ text }) => text,
    ),
    warnings: [
      ...(stated ? [] : [`There is no ${PROGRESS_FILE}, so later debates may be missing.`]),
      ...datasets.flatMap((dataset) => missingFiles(found, dataset, progress.get(dataset))),
      ...strayFiles(names),
    ],
  };
}
