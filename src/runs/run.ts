import { randomBytes } from 'node:crypto';
import { cannotResume, ElenchusError } from '../core/errors.ts';
import type { Store } from '../store/store.ts';
import { type RunContext, setupContext, storeLocation, withStore } from './context.ts';
import { debateAll } from './debate-all.ts';
import { dismissWorkers } from './distributed/dismissal.ts';
import { checkAliases, checkDistributable } from './distributed/refusals.ts';
import { type StartingLesson, saveSnapshot, startingLessons } from './execution/run-memory.ts';
import { openTools } from './execution/run-tools.ts';
import { supervise } from './execution/supervise.ts';
import { keepFigures } from './kept-figures.ts';
import { withConfig } from './planning/config-file.ts';
import { itemDifferences, settingDifferences } from './planning/differences.ts';
import { checkOptions, type RunOptions, withoutUndefined } from './planning/options.ts';
import { optionsToResume, originOf } from './planning/origin.ts';
import { type Plan, planRun } from './planning/plan.ts';
import type { RunSettings } from './planning/settings.ts';
import { type Report, reportOn } from './report.ts';
import { type DebatedRun, findRun, requireRun, type StoredRun } from './stored-run.ts';

export function freshName(prefix: string): string {
  const time = new Date().toISOString().replace(/[-:]/g, '').replace('T', '-').slice(0, 15);
  return `${prefix}-${time}-${randomBytes(2).toString('hex')}`;
}

/** Refuses to go on with a run whose items or settings are not those that it began with. */
async function checkUnchanged(store: Store, run: StoredRun, plan: Plan): Promise<RunSettings> {
  const { definition } = run;
  const differences =
    definition.kind === 'imported'
      ? ['it was imported']
      : [
          // Generated topics follow from the settings.
          ...(plan.settings.roles?.topics
            ? []
            : itemDifferences(await store.runs.items(run.id), plan.items)),
          ...settingDifferences(definition.settings, plan.settings),
        ];
  if (definition.kind === 'debated' && differences.length === 0) return definition.settings;
  throw cannotResume('run', run.name, differences);
}

function createRun(
  store: Store,
  name: string,
  definition: DebatedRun,
  { items, lessons }: Pick<Plan, 'items'> & { lessons: StartingLesson[] },
): Promise<StoredRun> {
  return store.transaction(async (transaction) => {
    const run = await transaction.runs.create(name, definition, items);
    await saveSnapshot(transaction, run, lessons);
    return { ...run, definition };
  });
}

interface Start {
  name: string;
  /** The store's folder or URL. */
  location: string;
  given: RunOptions;
  plan: Plan;
}

async function carryOut(store: Store, start: Start, context: RunContext): Promise<Report> {
  const { name, location, given, plan } = start;
  const { items, limits, roster } = plan;
  const { distributed, offline } = plan.options;
  const existing = await findRun(store, name);
  const storedSettings = existing && (await checkUnchanged(store, existing, plan));
  if (distributed) roster.pool.shareRates(store.shared);
  // A coordinator needs no model's key, unless it has topics to write.
  const models = distributed && !plan.settings.roles?.topics ? new Map() : await roster.open();
  const setup = setupContext(context, offline);
  const tools = await openTools(plan, setup);
  if (existing) await dismissWorkers(store, existing.id, { ...setup, url: location });
  const lessons = existing ? [] : await startingLessons(store, plan, tools.pinecone);

  // A resumed run keeps its stored prompts, even if this version has others.
  const settings = storedSettings ?? plan.settings;
  const origin = originOf(given, plan.defaultModel);
  const definition: DebatedRun = { kind: 'debated', settings, origin };
  if (existing) await store.runs.update(existing.id, { definition });
  const run = existing ?? (await createRun(store, name, definition, { items, lessons }));

  const stopped = await supervise(
    {
      store,
      runId: run.id,
      seed: settings.seed,
      models,
      limits,
      isResumed: existing !== null,
      keepsFailures: true,
      context,
      ...(distributed && { shared: store.shared }),
    },
    (parts) => debateAll({ store, location, run, plan, settings, tools }, parts),
  );
  const ended = await requireRun(store, name).catch((cause: unknown) => {
    if (!(cause instanceof ElenchusError) || cause.code !== 'store') throw cause;
    const message = `${cause.message}\nThe run "${name}" can be resumed once the store is back.`;
    throw new ElenchusError('store', message, { cause });
  });
  const report = await reportOn(store, ended, false);
  await keepFigures(store, ended, report);
  return stopped ? { ...report, status: 'incomplete', stopped } : report;
}

/** What a run of the same name settled earlier, and keeps unless it is given anew. */
async function carriedOver(
  options: RunOptions,
  store: string,
  context: RunContext,
): Promise<{ caps: RunOptions; defaultModel?: string }> {
  const { name, maxCost, maxCalls } = options;
  const run = name
    ? await withStore({ store }, 'read', (open) => findRun(open, name), context)
    : null;
  if (run?.definition.kind !== 'debated') return { caps: {} };
  const { options: earlier, defaultModel } = run.definition.origin;
  const caps = {
    maxCost: maxCost === undefined ? earlier.maxCost : undefined,
    maxCalls: maxCalls === undefined ? earlier.maxCalls : undefined,
  };
  return { caps: withoutUndefined(caps), defaultModel };
}

/**
 * Debates a set of items and gives the report. A run of the same name and settings is resumed. A
 * run that stops early, at a cap or a model's refusal to serve, still gives its report.
 */
export async function run(options: RunOptions, context: RunContext = {}): Promise<Report> {
  checkOptions(options);
  const merged = await withConfig(options);
  if (merged.dryRun) throw new ElenchusError('usage', 'For a dry run, call estimate().');
  if (merged.humans && !context.askHuman) {
    throw new ElenchusError('usage', 'humans needs an askHuman function in the context.');
  }
  const location = storeLocation(merged, context);
  if (merged.distributed) checkDistributable(merged, location);
  const { caps, defaultModel } = await carriedOver(merged, location, context);
  const given = { ...options, ...caps };
  const plan = await planRun(given, context, defaultModel);
  const name = merged.name ?? freshName(plan.settings.protocol);
  const whileLocked = async (store: Store): Promise<Report> => {
    const release = await store.locks.acquire(name);
    return carryOut(store, { name, location, given, plan }, context).finally(release);
  };
  try {
    if (merged.distributed) checkAliases(plan);
    return await withStore({ store: location }, 'write', whileLocked, context);
  } finally {
    await plan.roster.pool.close();
  }
}

/** Continues a run, and asks again for its failed calls. Only keys and limits may change. */
export async function resume(
  name: string,
  changes: RunOptions = {},
  context: RunContext = {},
): Promise<Report> {
  checkOptions(changes);
  const store = storeLocation(await withConfig(changes), context);
  const lookUp = async (open: Store): Promise<RunOptions> =>
    optionsToResume(open, await requireRun(open, name), changes);
  const options = await withStore({ store }, 'read', lookUp, context);
  return run({ ...options, store }, context);
}
