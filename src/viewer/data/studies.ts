import type { RunStatus } from '../../runs/report.ts';
import { statusOf } from '../../runs/report.ts';
import { findRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { TRAINING_KIND, type TrainingRecord } from '../../training/types.ts';
import {
  DEBIAS_KIND,
  type DebiasRecord,
  debiasLock,
  findAnswers,
} from '../../workflows/debias/documents.ts';
import { armFigures } from '../../workflows/debias/figures.ts';
import type { Answer, DebiasResult } from '../../workflows/debias/shapes.ts';
import type { HardenRecord } from '../../workflows/harden/record.ts';
import { ARM_NAMES, runNames } from '../../workflows/harden/shapes.ts';
import { SourceError } from '../api/source.ts';
import {
  ANSWER_FLAWS,
  type DebiasView,
  type StudyEntry,
  type TestAnswer,
  type TrainingView,
} from '../api/views.ts';

function named<T extends { name: string }>(all: T[], name: string, kind: string): T {
  const found = all.find((one) => one.name === name);
  if (found) return found;
  throw new SourceError('missing', `There is no ${kind} named "${name}".`);
}

async function hardenStatus(store: Store, name: string): Promise<RunStatus> {
  if (await store.locks.isHeld(`harden:${name}`)) return 'running';
  for (const arm of ARM_NAMES) {
    const run = await findRun(store, `${name}-${arm}`);
    if (!run || (await statusOf(store, run, false)) !== 'complete') return 'incomplete';
  }
  return 'complete';
}

export type HardenEntry = StudyEntry & { record: HardenRecord };

/** A harden whose runs have all been deleted is gone, though its record stays. */
export async function hardens(store: Store): Promise<HardenEntry[]> {
  const stored = new Set(await store.runs.names());
  const entries: HardenEntry[] = [];
  for (const { name, document: record } of await store.documents.list<HardenRecord>('harden')) {
    const runs = runNames(name).filter((run) => stored.has(run));
    if (runs.length === 0) continue;
    const model = record.settings.bare.seats[0]?.model ?? '';
    entries.push({
      kind: 'harden',
      name,
      status: await hardenStatus(store, name),
      model,
      runs,
      record,
    });
  }
  return entries;
}

export const hardenNamed = async (store: Store, name: string): Promise<HardenEntry> =>
  named(await hardens(store), name, 'harden');

async function trainings(store: Store): Promise<TrainingView[]> {
  const records: TrainingView[] = [];
  for (const { document } of await store.documents.list<TrainingRecord>(TRAINING_KIND)) {
    const { name, partOf, status } = document;
    const locks = partOf === null ? [`training:${name}`] : [partOf, debiasLock(partOf)];
    let isLive = false;
    for (const lock of status === 'running' ? locks : []) isLive ||= await store.locks.isHeld(lock);
    records.push(
      status === 'running' && !isLive ? { ...document, status: 'incomplete' } : document,
    );
  }
  return records;
}

export const trainingView = async (store: Store, name: string): Promise<TrainingView> =>
  named(await trainings(store), name, 'training');

/** Of a run's LoRA memory. A debias may have the run's name, and trainings of its own. */
export const trainingsOf = async (store: Store, run: string): Promise<string[]> =>
  (await trainings(store))
    .filter(({ partOf, name }) => partOf === run && /\/adapter-\d+$/.test(name))
    .map(({ name }) => name);

/** An earlier debias of the same name leaves the records of its trainings behind. */
const isTrainingOf = (result: DebiasResult, { name, status }: TrainingView): boolean =>
  result.iterations.some(({ iteration, trainings: finished }) =>
    status === 'complete'
      ? finished.some((training) => training.name === name)
      : name.startsWith(`${result.name}/${iteration}/`),
  );

/** Each answer with what the arm's own figures make of it alone. */
function testAnswers(answers: Answer[]): TestAnswer[] {
  const untrained = new Map(
    answers.filter(({ arm }) => arm === 'untrained').map((answer) => [answer.topic, [answer]]),
  );
  return answers.map((answer) => {
    const figures = armFigures(answer.arm, untrained.get(answer.topic) ?? [], [answer]);
    return { ...answer, countedIn: ANSWER_FLAWS.filter((flaw) => figures[flaw].after.count > 0) };
  });
}

async function debiases(store: Store): Promise<Array<StudyEntry & DebiasRecord>> {
  const stored = new Set(await store.runs.names());
  const entries: Array<StudyEntry & DebiasRecord> = [];
  for (const { name, document } of await store.documents.list<DebiasRecord>(DEBIAS_KIND)) {
    const { iterations, bbq, model } = document.result;
    // An iteration is recorded only once its debates have given enough pairs.
    const next = { run: `${name}-debates-${iterations.length + 1}` };
    const runs = [...iterations, next, ...bbq].flatMap(({ run }) =>
      run && stored.has(run) ? run : [],
    );
    const status = (await store.locks.isHeld(debiasLock(name)))
      ? 'running'
      : document.result.status;
    entries.push({ ...document, kind: 'debias', name, status, model, runs: [...new Set(runs)] });
  }
  return entries;
}

export async function debiasView(store: Store, name: string): Promise<DebiasView> {
  const { result, status, runs } = named(await debiases(store), name, 'debias');
  return {
    result,
    status,
    runs,
    trainings: (await trainings(store)).filter((training) => isTrainingOf(result, training)),
    answers: testAnswers((await findAnswers(store, result, 'test'))?.answers ?? []),
  };
}

/** Hardens, debiases, and the trainings that are part of nothing else. */
export async function studies(store: Store): Promise<StudyEntry[]> {
  const alone = (await trainings(store)).filter(({ partOf }) => partOf === null);
  return [
    ...[...(await hardens(store)), ...(await debiases(store))].map(
      ({ kind, name, status, model, runs }) => ({ kind, name, status, model, runs }),
    ),
    ...alone.map(
      ({ name, status, model }): StudyEntry => ({
        kind: 'training',
        name,
        status,
        model,
        runs: [],
      }),
    ),
  ];
}
