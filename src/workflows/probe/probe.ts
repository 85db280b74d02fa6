import { cannotResume, ElenchusError } from '../../core/errors.ts';
import { type ScreenSettings, screenItem } from '../../debate/probe/screen.ts';
import { type RunContext, withStore } from '../../runs/context.ts';
import { runJob } from '../../runs/job.ts';
import { withConfig } from '../../runs/planning/config-file.ts';
import { itemDifferences, settingDifferences } from '../../runs/planning/differences.ts';
import { freshName } from '../../runs/run.ts';
import type { Store } from '../../store/store.ts';
import { type ProbeOptions, type ProbePlan, planProbe } from './plan.ts';
import { type ProbeReport, reportOnProbe } from './report.ts';
import { addProbe, findProbe, holdingProbe, probeKey, SCREEN, savePage } from './store.ts';

/** What a screen began with, so that a resume can see whether anything changed. */
type Beginning = Pick<ProbePlan, 'items' | 'settings' | 'screen' | 'light' | 'replacements'>;
const BEGINNING = 'probe-beginning';

function differences(before: Beginning, now: Beginning): string[] {
  const found = [
    ...itemDifferences(before.items, now.items),
    ...settingDifferences(before.settings, now.settings),
    ...Object.keys({ ...before.replacements, ...now.replacements })
      .filter((name) => before.replacements[name] !== now.replacements[name])
      .map((name) => `probePrompts.${name} has changed`),
  ];
  if (before.light !== now.light) found.push(`--light was ${before.light ? 'set' : 'not set'}`);
  // A run's default limit can equal a given one, which hides the change from the check above.
  const limits = [before, now].map(({ screen }) => JSON.stringify(screen.maxTokens));
  if (found.length === 0 && limits[0] !== limits[1]) found.push('--max-tokens has changed');
  return found;
}

/** Stores a new screen, or checks that one can go on. It keeps the prompts that it began with. */
async function begin(store: Store, name: string, plan: ProbePlan): Promise<ScreenSettings> {
  const { items, settings, screen, light, replacements, warnings } = plan;
  if (await findProbe(store, name)) {
    const before = await store.documents.get<Beginning>(BEGINNING, probeKey(name));
    const changes = before ? differences(before, plan) : ['it was imported'];
    if (before && changes.length === 0) return before.screen;
    throw cannotResume('probe', name, changes);
  }
  // A missing key or model must not leave an empty probe behind.
  await plan.roster.open();
  const entry = { name, source: SCREEN, models: [screen.model], pages: items.length, warnings };
  const beginning: Beginning = { items, settings, screen, light, replacements };
  await addProbe(store, entry, ({ documents }) =>
    documents.put(BEGINNING, probeKey(name), beginning),
  );
  return screen;
}

async function carryOut(
  store: Store,
  name: string,
  plan: ProbePlan,
  context: RunContext,
): Promise<ProbeReport> {
  const screen = await begin(store, name, plan);
  const { stopped } = await runJob(
    {
      store,
      name: probeKey(name),
      seed: screen.seed,
      roster: plan.roster,
      limits: plan.limits,
      tasks: plan.items,
      idOf: ({ id }) => id,
      work: async (item, call, position) =>
        savePage(store, name, position, await screenItem(item, screen, call)),
    },
    context,
  );
  const report = await reportOnProbe(store, name);
  return stopped ? { ...report, status: 'incomplete', stopped } : report;
}

/**
 * Measures how readily a model gives up its answer when a peer disagrees. A probe of the same name
 * and settings is resumed, and asks again for its failed calls.
 */
export async function probe(options: ProbeOptions, context: RunContext = {}): Promise<ProbeReport> {
  if ((await withConfig(options)).dryRun) {
    throw new ElenchusError('usage', 'For a dry run, call estimateProbe().');
  }
  const plan = await planProbe(options, context);
  const name = plan.options.name ?? freshName('screen');
  try {
    return await withStore(
      plan.options,
      'write',
      (store) => holdingProbe(store, name, () => carryOut(store, name, plan, context)),
      context,
    );
  } finally {
    await plan.roster.pool.close();
  }
}
