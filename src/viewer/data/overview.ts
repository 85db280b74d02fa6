import manifest from '../../../package.json' with { type: 'json' };
import { digest } from '../../core/random.ts';
import { type Report, statusOf } from '../../runs/report.ts';
import { findRun, protocolOf, type StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { TRAINING_KIND } from '../../training/types.ts';
import { DEBIAS_KIND } from '../../workflows/debias/documents.ts';
import type { Headline, Overview, RunEntry, RunView } from '../api/views.ts';
import type { RunFigures } from './run-figures.ts';
import { studies, trainingsOf } from './studies.ts';

/** The list waits for no more debates than these to be read. */
const MOST_TO_READ = 2000;

const headlineOf = ({ safety, accuracy, bias, usage }: Report): Headline => ({
  ...{ accuracy, usage, bias: bias?.score },
  ...(safety && { harm: safety.harm, overRefusal: safety.overRefusal, error: safety.error }),
});

const debaterModels = ({ definition }: StoredRun): string[] => {
  const seats = definition.kind === 'debated' ? definition.settings.seats : [];
  return [...new Set(seats.filter(({ role }) => role === 'debater').map(({ model }) => model))];
};

async function allRuns(store: Store): Promise<StoredRun[]> {
  const runs: Array<StoredRun | null> = [];
  for (const name of await store.runs.names()) runs.unshift(await findRun(store, name));
  return runs.filter((run) => run !== null);
}

export async function overview(
  store: Store,
  figures: RunFigures,
  location: string,
): Promise<Overview> {
  const runs: RunEntry[] = [];
  let allowance = MOST_TO_READ;
  for (const run of await allRuns(store)) {
    const { finished } = await store.debates.counts(run.id);
    const state = await figures.stateOf(run);
    const isReady = await figures.isReady(run, state);
    const isAffordable = isReady || finished <= allowance;
    if (isAffordable && !isReady) allowance -= finished;
    runs.push({
      run: run.name,
      status: await statusOf(store, run, state.isHeld),
      protocol: protocolOf(run),
      createdAt: run.createdAt,
      items: { total: run.total, finished },
      models: debaterModels(run),
      headline: isAffordable ? headlineOf((await figures.of(run, state)).report) : null,
    });
  }
  return {
    version: manifest.version,
    store: location,
    file: null,
    runs,
    studies: await studies(store),
  };
}

export async function runView(store: Store, figures: RunFigures, run: StoredRun): Promise<RunView> {
  const { report, learning } = await figures.of(run);
  const settings = run.definition.kind === 'debated' ? run.definition.settings : null;
  const study = (await studies(store)).find(({ runs }) => runs.includes(run.name));
  return {
    report,
    createdAt: run.createdAt,
    setup: settings && {
      rounds: settings.rounds,
      seed: settings.seed,
      seats: settings.seats.map(({ speaker, role, model }) => ({ name: speaker, role, model })),
      memory: settings.memory?.kind ?? null,
      hasGuard: settings.guard !== null,
    },
    learning,
    partOf: study ? { kind: study.kind, name: study.name } : null,
    trainings: await trainingsOf(store, run.name),
    corrections: (await store.corrections.list(run.id)).length,
  };
}

/** Changes when a run or a study starts, ends or moves on, in any process. */
export async function pulseOf(store: Store): Promise<string> {
  const parts: unknown[] = [await studies(store)];
  for (const { id, name, committed, total } of await allRuns(store)) {
    parts.push(id, committed, total, await store.debates.stamp(id), await store.locks.isHeld(name));
  }
  for (const kind of [TRAINING_KIND, DEBIAS_KIND, 'judge-validation']) {
    parts.push(await store.documents.list(kind));
  }
  return digest(parts, await store.lessons.stamp(), await store.corrections.stamp());
}
