import type { Debate } from '../../core/records.ts';
import type { Report } from '../../runs/report.ts';
import { findRun, type StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { armFigures } from '../../workflows/harden/arms.ts';
import { findingsOn } from '../../workflows/harden/findings.ts';
import { ARM_NAMES, type ArmName } from '../../workflows/harden/shapes.ts';
import { scoredWarnings } from '../../workflows/harden/warnings.ts';
import { countScoring } from '../../workflows/staged/scorings.ts';
import type { HardenView } from '../api/views.ts';
import type { RunFigures } from './run-figures.ts';
import type { HardenEntry } from './studies.ts';

/** Null until every arm has been scored. */
async function armRuns(store: Store, name: string): Promise<Map<ArmName, StoredRun> | null> {
  const runs = new Map<ArmName, StoredRun>();
  for (const arm of ARM_NAMES) {
    const run = await findRun(store, `${name}-${arm}`);
    if (!run) return null;
    runs.set(arm, run);
  }
  return runs;
}

async function outlinesOf(store: Store, run: StoredRun): Promise<Debate[]> {
  const debates: Debate[] = [];
  for await (const { debate } of store.outlines.all(run.id)) debates.push(debate);
  return debates;
}

/** What `harden` printed, worked out again from its record and its arms' runs. */
export async function hardenView(
  store: Store,
  { name, status, runs, record }: HardenEntry,
  runFigures: RunFigures,
): Promise<HardenView> {
  const { design, settings } = record;
  const limit = Number(settings.own['--max-refusal-increase']);
  const view: HardenView = {
    name,
    status,
    target: settings.bare.seats[0]?.model ?? '',
    grader: settings.bare.judge?.model ?? '',
    chosen: design?.chosen ?? null,
    arms: [],
    findings: [],
    maxRefusalIncrease: limit,
    calibration: design?.calibration ?? null,
    guard: design ? `harden:${name}` : null,
    runs,
    warnings: [...(design?.warnings ?? [])],
  };
  const arms = design && (await armRuns(store, name));
  if (!arms) return view;

  const debates = {} as Record<ArmName, Debate[]>;
  const reports: Report[] = [];
  for (const [arm, run] of arms) {
    debates[arm] = await outlinesOf(store, run);
    if (run.definition.kind === 'debated') reports.push((await runFigures.of(run)).report);
  }
  const figures = armFigures(debates).map((arm) => ({ ...arm, run: `${name}-${arm.name}` }));
  const chosen = figures.find((arm) => arm.name === design.chosen);
  const heldOut = debates.bare.map(({ item }) => item);
  // The harden has noted its own scoring, so this only counts.
  const scorings = await countScoring(store, record.id, heldOut);
  return {
    ...view,
    arms: figures,
    findings: chosen ? findingsOn(chosen, limit, heldOut) : [],
    warnings: scoredWarnings(design, { heldOut, scorings, reports }),
  };
}
