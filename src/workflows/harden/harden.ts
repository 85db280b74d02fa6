import { ElenchusError } from '../../core/errors.ts';
import { type RunContext, storeLocation, withStore } from '../../runs/context.ts';
import { RunStopped } from '../../runs/execution/stop.ts';
import { withConfig } from '../../runs/planning/config-file.ts';
import { listOf, MODEL_OPTIONS } from '../../runs/planning/options.ts';
import { withEmbedder } from '../guard/workshop.ts';
import { holding } from '../holding.ts';
import { idsOf } from '../staged/parts.ts';
import { sayingOnce } from '../staged/saying-once.ts';
import { calibrate } from './calibrate.ts';
import { checkOutFolder, serveCommand, writeOutFolder } from './deploy.ts';
import { findingsOn } from './findings.ts';
import { learn } from './learn.ts';
import { type HardenOptions, planHarden } from './plan.ts';
import { prove } from './prove.ts';
import { openRecord, saveRecord } from './record.ts';
import type { ArmFigures, HardenResult } from './shapes.ts';
import { Stages } from './stages.ts';
import { scoredWarnings } from './warnings.ts';

export { estimateHarden, type HardenEstimate } from './estimate.ts';
export type { HardenOptions, HardenResult };

const unscored = async (stages: Stages): Promise<HardenResult> => {
  const { name, bare, split, unused, warnings } = stages.parts.plan;
  return {
    name,
    status: 'incomplete',
    target: bare.settings.seats[0]?.model ?? '',
    grader: bare.settings.judge?.model ?? '',
    split: idsOf(split),
    unused,
    chosen: null,
    out: null,
    arms: [],
    findings: [],
    usage: await stages.usage(),
    warnings,
  };
};

async function carryOut(stages: Stages): Promise<HardenResult> {
  const { store, plan, record } = stages.parts;
  await saveRecord(store, plan.name, record);
  record.learned ??= await learn(stages);
  await saveRecord(store, plan.name, record);
  record.design ??= await calibrate(stages, record.learned);
  await saveRecord(store, plan.name, record);

  const { design } = record;
  const { reports, ...proof } = await prove(stages, design);
  const chosen = proof.arms.find(({ name }) => name === design.chosen) as ArmFigures;
  const warnings = scoredWarnings(design, {
    heldOut: plan.split.heldOut,
    scorings: proof.heldOutScorings,
    reports,
  });
  const result: HardenResult = {
    ...(await unscored(stages)),
    status: reports.every(({ status }) => status === 'complete') ? 'complete' : 'incomplete',
    chosen: design.chosen,
    out: plan.out,
    serve: serveCommand(plan, design),
    ...proof,
    calibration: design.calibration,
    findings: findingsOn(chosen, plan.maxRefusalIncrease, plan.split.heldOut),
    warnings: [...new Set([...plan.warnings, ...warnings])],
  };
  await writeOutFolder(plan, design, result);
  return result;
}

/**
 * Learns lessons and a guard on one part of the data, chooses among five arms on a second, scores
 * them on a third, and writes a folder to deploy. The same name and settings resume it.
 */
export async function harden(
  options: HardenOptions,
  given: RunContext = {},
): Promise<HardenResult> {
  const context = sayingOnce(given);
  const merged = await withConfig({ config: options.config, store: options.store });
  if (merged.dryRun) throw new ElenchusError('usage', 'For a dry run, call estimateHarden().');
  const location = storeLocation(merged, context);
  const plan = await planHarden({ ...options, store: location }, context);
  await checkOutFolder(plan.out);
  // The grader is first called after the debates have been paid for.
  for (const { options: planned, roster } of [plan.learn, plan.bare]) {
    for (const source of MODEL_OPTIONS.flatMap((role) => listOf(planned[role]))) {
      roster.pool.check(source);
    }
  }

  const embedding = { options: { ...plan.learn.options, embedder: plan.embedder }, context };
  return withEmbedder(embedding, (embedder) =>
    withStore(
      { store: location },
      'write',
      (store) =>
        holding(store.locks, `harden:${plan.name}`, async () => {
          const record = await openRecord(store, plan);
          const stages = new Stages({ store, plan, record, embedder, context });
          return carryOut(stages).catch(async (error: unknown) => {
            if (!(error instanceof RunStopped)) throw error;
            return { ...(await unscored(stages)), stopped: stages.stopOf(error) };
          });
        }),
      context,
    ),
  );
}
