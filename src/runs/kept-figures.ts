import { LearningCurve, type LearningPoint } from '../analysis/learning-curve.ts';
import { digest } from '../core/random.ts';
import type { Store } from '../store/store.ts';
import { adaptersOf } from './adapter-records.ts';
import { gradingOf, validationOf } from './judge-records.ts';
import type { Report } from './report.ts';
import type { StoredRun } from './stored-run.ts';
import { BUILD } from './version.ts';

/** A run's figures, kept so that the viewer need not read its debates again. */
export interface KeptFigures {
  /** What they were worked out from. They hold only while `figuresStamp` gives the same. */
  stamp: string;
  report: Report;
  learning: LearningPoint[];
}

const KIND = 'kept-figures';

/** Changes with anything that a report is made of, its code included. */
export const figuresStamp = async (store: Store, run: StoredRun): Promise<string> =>
  digest(
    BUILD,
    [run.id, run.total, run.committed, run.warnings],
    await store.debates.stamp(run.id),
    await store.journal.size(run.id),
    await gradingOf(store, run),
    await validationOf(store, run),
    await adaptersOf(store, run),
  );

export async function learningOf(
  store: Store,
  run: StoredRun,
  { lessons }: Report,
): Promise<LearningPoint[]> {
  if (lessons.written === 0) return [];
  const curve = new LearningCurve(run.total);
  for await (const { position, debate } of store.outlines.all(run.id)) curve.add(position, debate);
  return curve.points();
}

export const keptFigures = (store: Store, run: StoredRun): Promise<KeptFigures | null> =>
  store.documents.get(KIND, run.id);

/** A full disk must not cost a run its report: the viewer can work the figures out again. */
export const saveFigures = (store: Store, run: StoredRun, figures: KeptFigures): Promise<void> =>
  store.documents.put(KIND, run.id, figures).catch(() => {});

/** Keeps the report that `reportOn` has just given. Nobody else may be at work on the run. */
export async function keepFigures(store: Store, run: StoredRun, report: Report): Promise<void> {
  const stamp = await figuresStamp(store, run);
  await saveFigures(store, run, { stamp, report, learning: await learningOf(store, run, report) });
}
