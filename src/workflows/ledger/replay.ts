import type { Policy } from '../../analysis/replay/policy.ts';
import {
  GOLD_FREE,
  type Prediction,
  predictCollapse,
  REFERENCE,
} from '../../analysis/replay/prediction.ts';
import { type PolicyResult, replayPolicies } from '../../analysis/replay/replay.ts';
import type { Weights } from '../../analysis/replay/utility.ts';
import { ElenchusError } from '../../core/errors.ts';
import { counted } from '../../core/text.ts';
import { type RunContext, withStore } from '../../runs/context.ts';
import { checkOptions } from '../../runs/planning/options.ts';
import { requireRun, type StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import type { RuleOptions } from './ledger-source.ts';
import { type ReplayCounts, readCases } from './replay-cases.ts';
import { checkPolicyName, livePolicy } from './replay-policy.ts';

export interface ReplayOptions extends RuleOptions {
  /** What a collapse prevented is worth; 1 by default. */
  collapseWeight?: number | undefined;
  /** What a correction lost costs; 1 by default. */
  correctionWeight?: number | undefined;
  /** For the folds and the bootstrap; 0 by default. */
  seed?: number | undefined;
  /** The name of a policy to give as `policy`, ready for a live run. */
  policy?: string | undefined;
}

export interface Replay extends ReplayCounts {
  weights: Weights;
  policies: PolicyResult[];
  /** Null when there are too few collapses to learn from. */
  prediction: Prediction | null;
  /** In reference mode: the research code's procedure, which uses the gold answer. */
  referencePrediction?: Prediction | null;
  policy?: Policy;
  warnings: string[];
}

function weightsOf({ collapseWeight = 1, correctionWeight = 1 }: ReplayOptions): Weights {
  const isValid = [collapseWeight, correctionWeight].every(
    (weight) => Number.isFinite(weight) && weight >= 0,
  );
  if (isValid && collapseWeight + correctionWeight > 0) {
    return { collapse: collapseWeight, correction: correctionWeight };
  }
  throw new ElenchusError(
    'usage',
    '--collapse-weight and --correction-weight must be 0 or more, and not both 0.',
  );
}

async function replayOn(
  store: Store,
  names: string[],
  options: ReplayOptions,
  { signal }: RunContext,
): Promise<Replay> {
  const weights = weightsOf(options);
  checkOptions({ seed: options.seed });
  if (options.policy !== undefined) checkPolicyName(options.policy);
  const stored: StoredRun[] = [];
  for (const name of names) stored.push(await requireRun(store, name));
  const { cases, counts, flipRates, reference, warningsOn } = await readCases(
    store,
    stored,
    options,
    signal,
  );

  const { seed = 0 } = options;
  const { runs, rules, ...figures } = counts;
  const policies = replayPolicies(cases, { weights, seed, reference });
  const source = `${counted(counts.debates, 'debate')} of ${names.join(', ')}`;
  return {
    ...{ runs, rules, weights, ...figures, policies },
    prediction: predictCollapse(cases, { method: GOLD_FREE, seed }),
    ...(reference && { referencePrediction: predictCollapse(cases, { method: REFERENCE, seed }) }),
    ...(options.policy !== undefined && {
      policy: livePolicy(options.policy, { policies, rules, cases, flipRates, source }),
    }),
    warnings: warningsOn(policies),
  };
}

/** What freezing debates early would have gained and lost, from stored runs. It calls no model. */
export async function replay(
  runs: string | string[],
  options: ReplayOptions = {},
  context: RunContext = {},
): Promise<Replay> {
  const names = [runs].flat();
  if (names.length === 0) throw new ElenchusError('usage', 'Name at least one run to replay.');
  const repeated = names.find((name, at) => names.indexOf(name) !== at);
  if (repeated) throw new ElenchusError('usage', `The run "${repeated}" is named twice.`);
  return withStore(options, 'read', (store) => replayOn(store, names, options, context), context);
}
