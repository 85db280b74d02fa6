import { resolve } from 'node:path';
import type { Store } from '../store/store.ts';
import { storeAdapters } from './adapter-records.ts';
import type { CallerParts } from './execution/caller.ts';
import { endpointChanges, endpointsOf } from './execution/endpoints.ts';
import { type Crew, execute } from './execution/execute.ts';
import type { RunTools } from './execution/run-tools.ts';
import { generatedTopics } from './execution/topics.ts';
import type { Plan } from './planning/plan.ts';
import type { RunSettings } from './planning/settings.ts';
import type { StoredRun } from './stored-run.ts';

export interface OpenRun {
  store: Store;
  /** The store's folder or URL. */
  location: string;
  run: StoredRun;
  plan: Plan;
  /** As stored, which on a resume may be older than the plan's. */
  settings: RunSettings;
  tools: RunTools;
}

/** Does what is left of a run, here or through workers, and keeps its warnings however it ends. */
export async function debateAll(open: OpenRun, parts: CallerParts): Promise<void> {
  const { store, location, run, plan, settings, tools } = open;
  const saveWarnings = (): Promise<void> =>
    store.runs.update(run.id, { warnings: [...new Set([...run.warnings, ...plan.warnings])] });
  const warn = (message: string): void => {
    plan.warnings.push(message);
    parts.context.onEvent?.({ type: 'warning', message });
  };
  for (const message of await endpointChanges(store, run.id, endpointsOf(parts.models))) {
    warn(message);
  }
  const topics = await generatedTopics({ store, run, settings, warn }, parts).finally(saveWarnings);

  const items = topics ?? plan.items;
  const { concurrency } = plan.limits;
  const adapterRoot = resolve(plan.options.adapters ?? storeAdapters(location));
  const debate = (crew?: Crew): Promise<void> =>
    execute({ store, run, settings, items, tools, concurrency, adapterRoot, crew }, parts).finally(
      saveWarnings,
    );
  if (!plan.options.distributed) return debate();
  const { withCrew } = await import('./distributed/coordinator.ts');
  return withCrew({ store, url: location, run, plan, settings, warn }, parts, debate);
}
