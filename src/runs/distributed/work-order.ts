import type { Store } from '../../store/store.ts';
import type { RunOptions } from '../planning/options.ts';
import type { Plan } from '../planning/plan.ts';
import type { RunSettings } from '../planning/settings.ts';

/** All that a worker needs to debate a run's items. It holds no key. */
export interface WorkOrder {
  queue: string;
  settings: RunSettings;
  /** The chat models, as specs or aliases. */
  sources: string[];
  options: Pick<
    RunOptions,
    | ('models' | 'concurrency' | 'requestsPerMinute' | 'tokensPerMinute')
    | ('retries' | 'timeout' | 'maxCost' | 'maxCalls')
  >;
}

const KIND = 'work-order';

export const readWorkOrder = (store: Store, runId: string): Promise<WorkOrder | null> =>
  store.documents.get<WorkOrder>(KIND, runId);

export const saveWorkOrder = (store: Store, runId: string, order: WorkOrder): Promise<void> =>
  store.documents.put(KIND, runId, order);

export const removeWorkOrder = (store: Store, runId: string): Promise<void> =>
  store.documents.remove(KIND, runId);

/** `settings` are the run's stored ones. The plan's aliases and limits may be newer. */
export function workOrderOf(plan: Plan, settings: RunSettings, queue: string): WorkOrder {
  const { concurrency, requestsPerMinute, tokensPerMinute } = plan.options;
  const { retries, timeout, maxCost, maxCalls } = plan.options;
  return {
    queue,
    settings,
    sources: plan.roster.sources() as string[],
    options: {
      models: plan.roster.storableAliases(),
      ...{ concurrency, requestsPerMinute, tokensPerMinute, retries, timeout, maxCost, maxCalls },
    },
  };
}
