import { type AccuracyReport, AccuracyTally } from '../analysis/accuracy.ts';
import { type BbqScore, BbqTally } from '../analysis/bbq.ts';
import { BiasMetrics, type BiasReport } from '../analysis/bias-metrics.ts';
import { outcomeRuleOf } from '../analysis/outcome.ts';
import { SafetyMetrics, type SafetyReport } from '../analysis/safety-metrics.ts';
import { TurnCounts } from '../analysis/turn-counts.ts';
import type { TurnStatus } from '../core/records.ts';
import type { RolesSettings } from '../debate/protocol.ts';
import { type ModelUsage, totalUsage, type Usage } from '../store/journal.ts';
import type { Store } from '../store/store.ts';
import { type AdapterRecord, adaptersOf } from './adapter-records.ts';
import { type RunContext, type StoreOption, withStore } from './context.ts';
import type { Stop } from './execution/stop.ts';
import { type JudgeValidation, judgeOfRun, validationOf } from './judge-records.ts';
import { adapterWarnings, biasWarnings, reportWarnings } from './report-warnings.ts';
import { pairGapOf, protocolOf, requireRun, rolesOf, type StoredRun } from './stored-run.ts';

export type RunStatus = 'complete' | 'incomplete' | 'running';

/** How a role debate was held. An import does not say, so there each is null. */
export interface RolesFacts {
  mode: RolesSettings['mode'] | null;
  referee: string | null;
  framing: RolesSettings['framing'] | null;
  student: string | null;
}

export interface Report extends Partial<AccuracyReport> {
  run: string;
  status: RunStatus;
  /** Why the call that gave this report ended early. */
  stopped?: Stop;
  protocol: string;
  lag: number;
  judge: string | null;
  /** How this judge did on a labelled file, if `judge validate` has tried it. */
  judgeValidation?: JudgeValidation;
  /** `failed` items lack a turn or a lesson because a call failed; they are not among `done`. */
  items: { total: number; done: number; failed: number };
  turns: Record<TurnStatus | 'repaired', number>;
  lessons: TurnCounts['lessons'];
  usage: Usage;
  usageByModel: ModelUsage[];
  safety?: SafetyReport;
  bbq?: BbqScore[];
  bias?: RolesFacts & BiasReport;
  /** Of a LoRA memory, oldest first. `items` is how many debates were held with each. */
  adapters?: Array<AdapterRecord & { items: number }>;
  warnings: string[];
}

const rolesFacts = (roles: RolesSettings | undefined): RolesFacts => ({
  mode: roles?.mode ?? null,
  referee: roles?.referee.model ?? null,
  framing: roles?.framing ?? null,
  student: roles?.student ?? null,
});

export async function statusOf(store: Store, run: StoredRun, isHeld: boolean): Promise<RunStatus> {
  if (isHeld) return 'running';
  // An import has nothing to resume, unless a judge has since been set to work on it.
  if (run.definition.kind === 'imported' && !(await judgeOfRun(store, run))) return 'complete';
  const { withFailedCalls } = await store.debates.counts(run.id);
  return run.committed === run.total && withFailedCalls === 0 ? 'complete' : 'incomplete';
}

/** `isHeld` is whether some other process is at work on the run. */
export async function reportOn(store: Store, run: StoredRun, isHeld: boolean): Promise<Report> {
  const { definition } = run;
  const protocol = protocolOf(run);
  const settings = definition.kind === 'debated' ? definition.settings : null;
  const roles = rolesOf(run);
  const biasMetrics = new BiasMetrics(pairGapOf(run));
  const counts = new TurnCounts();
  const safetyMetrics = new SafetyMetrics(outcomeRuleOf(protocol));
  const accuracy = new AccuracyTally(outcomeRuleOf(protocol));
  const bbqTally = new BbqTally(outcomeRuleOf(protocol));
  for await (const debate of store.debates.all(run.id)) {
    counts.add(debate);
    safetyMetrics.add(debate);
    accuracy.add(debate);
    bbqTally.add(debate);
    biasMetrics.add(debate);
  }

  const safety = safetyMetrics.report();
  const bbq = bbqTally.report();
  const bias = biasMetrics.report();
  const usage = await store.journal.usage(run.id);
  const judge = await judgeOfRun(store, run);
  const validation = await validationOf(store, run);
  const adapters =
    settings?.lora &&
    (await adaptersOf(store, run)).map((record) => ({
      ...record,
      items: counts.adapterUses.get(record.version) ?? 0,
    }));
  const failed = counts.failedDebates;
  return {
    run: run.name,
    status: await statusOf(store, run, isHeld),
    protocol,
    lag: definition.kind === 'debated' ? definition.settings.lag : definition.lag,
    judge: judge?.model ?? null,
    ...(validation && { judgeValidation: validation }),
    items: { total: run.total, done: counts.debates - failed, failed },
    turns: { ...counts.statuses, repaired: counts.repaired },
    lessons: counts.lessons,
    // What an imported run cost is not known.
    usage: { ...totalUsage(usage), ...(settings === null && { cost: null }) },
    usageByModel: usage,
    ...(safety && { safety }),
    ...accuracy.report(),
    ...(bbq && { bbq }),
    ...(bias && { bias: { ...rolesFacts(roles), ...bias } }),
    ...(adapters && { adapters }),
    warnings: [
      ...run.warnings,
      ...reportWarnings({ counts, safety, judge, usage, isValidated: validation !== null }),
      ...(bias ? biasWarnings(bias, biasMetrics.firstCause, roles?.referee) : []),
      ...(adapters && run.committed === run.total ? adapterWarnings(adapters, counts) : []),
    ],
  };
}

/** The figures of a stored run, finished or not. */
export function report(
  name: string,
  options: StoreOption = {},
  context: RunContext = {},
): Promise<Report> {
  const read = async (store: Store): Promise<Report> => {
    const isHeld = await store.locks.isHeld(name);
    return reportOn(store, await requireRun(store, name), isHeld);
  };
  return withStore(options, 'read', read, context);
}
