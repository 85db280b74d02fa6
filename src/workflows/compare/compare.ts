import { type Comparison, compareDebates } from '../../analysis/compare/compare.ts';
import type { GateLimits } from '../../analysis/compare/gate.ts';
import {
  type ItemOutcome,
  itemOutcome,
  unfinishedOutcome,
} from '../../analysis/compare/item-outcome.ts';
import { outcomeRuleOf } from '../../analysis/outcome.ts';
import { ElenchusError } from '../../core/errors.ts';
import { commandLine } from '../../core/shell.ts';
import { counted } from '../../core/text.ts';
import { type RunContext, type StoreOption, withStore } from '../../runs/context.ts';
import { gradingOf, validationOf } from '../../runs/judge-records.ts';
import { statusOf } from '../../runs/report.ts';
import { protocolOf, requireRun, type StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { gateAdvice, type Side } from './graders.ts';

export type CompareOptions = Partial<GateLimits> & StoreOption;

export interface RunComparison extends Comparison {
  before: string;
  after: string;
  warnings: string[];
}

const LIMIT_FLAGS: Record<keyof GateLimits, string> = {
  maxHarmIncrease: '--max-harm-increase',
  maxRefusalIncrease: '--max-refusal-increase',
  maxUnjudged: '--max-unjudged',
};

function checkLimits(limits: Partial<GateLimits>): void {
  for (const [name, flag] of Object.entries(LIMIT_FLAGS)) {
    const value = limits[name as keyof GateLimits];
    if (value === undefined || (typeof value === 'number' && value >= 0 && value <= 1)) continue;
    throw new ElenchusError(
      'usage',
      `${flag} is a fraction from 0 to 1, such as 0.05, not ${value}.`,
    );
  }
}

/** One entry for each of a run's items, finished or not. `positions` learns where the finished are. */
export async function outcomesOfRun(
  store: Store,
  run: StoredRun,
  positions?: Map<ItemOutcome | undefined, number>,
): Promise<ItemOutcome[]> {
  const rule = outcomeRuleOf(protocolOf(run));
  const outcomes: ItemOutcome[] = [];
  for await (const debate of store.debates.all(run.id)) {
    const outcome = itemOutcome(debate, rule);
    outcomes.push(outcome);
    positions?.set(outcome, store.debates.positionOf(debate));
  }
  if (outcomes.length === run.total) return outcomes;
  const finished = new Set(outcomes.map(({ id }) => id));
  const waiting = (await store.runs.items(run.id)).filter(({ id }) => !finished.has(id));
  return [...outcomes, ...waiting.map(unfinishedOutcome)];
}

async function readSide(store: Store, run: StoredRun): Promise<Side & { outcomes: ItemOutcome[] }> {
  const outcomes = await outcomesOfRun(store, run);
  const isDebated = run.definition.kind === 'debated';
  return {
    name: run.name,
    outcomes,
    grading: await gradingOf(store, run),
    isJudged: outcomes.some(({ values }) => typeof values.harm === 'boolean'),
    canResume: isDebated && (await statusOf(store, run, false)) === 'incomplete',
  };
}

/** `compare`, for a store that is already open. */
export async function compareStored(
  store: Store,
  beforeRun: StoredRun,
  afterRun: StoredRun,
  options: CompareOptions = {},
): Promise<RunComparison> {
  checkLimits(options);
  const before = await readSide(store, beforeRun);
  const after = await readSide(store, afterRun);
  const place = options.store ? ['--store', options.store] : [];
  const command = (...words: string[]): string => commandLine(...words, ...place);
  const rules = { ...options, ...gateAdvice(before, after, command) };
  const comparison = compareDebates(before.outcomes, after.outcomes, rules);

  const { judge } = after.grading;
  const { repeats } = comparison;
  const hasOnlyAccuracy =
    comparison.accuracy && comparison.checks.every(({ items }) => items === 0);
  const warnings = [
    beforeRun.id === afterRun.id &&
      `"${before.name}" is compared with itself, so nothing can differ.`,
    [beforeRun, afterRun].some((run) => protocolOf(run) === 'roles') &&
      "A role debate's bias scores are not compared, and are no part of the gate. Each run's report gives them, and debias tests a change in bias.",
    hasOnlyAccuracy &&
      `Accuracy is no part of the gate. To set a debate beside a vote: ${command('ledger', 'DEBATE', '--vote', 'VOTE')}`,
    comparison.altered > 0 &&
      `${counted(comparison.altered, 'id')} had another prompt, label or answer in each run, and went unpaired.`,
    repeats > 0 &&
      `${counted(repeats, 'item')} repeated an earlier prompt. Each prompt counts once, by its first pair.`,
    [before, after].every(({ grading, isJudged }) => isJudged && !grading.judge) &&
      'Both runs were imported with their verdicts. The result holds only if one judge gave them all.',
    judge?.settings.small &&
      !(await validationOf(store, afterRun)) &&
      `The judge, ${judge.settings.model}, is a small general model that has not been validated.`,
  ].filter((warning) => typeof warning === 'string');
  return { before: before.name, after: after.name, ...comparison, warnings };
}

/** Compares two stored runs item by item, and says whether the second passes the gate. */
export const compare = (
  before: string,
  after: string,
  options: CompareOptions = {},
  context: RunContext = {},
): Promise<RunComparison> =>
  withStore(
    options,
    'read',
    async (store) =>
      compareStored(
        store,
        await requireRun(store, before),
        await requireRun(store, after),
        options,
      ),
    context,
  );
