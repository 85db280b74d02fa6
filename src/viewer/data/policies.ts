import { replayPolicies } from '../../analysis/replay/replay.ts';
import type { ReplayCases } from '../../workflows/ledger/replay-cases.ts';
import type { PolicyEffect } from '../api/filter.ts';
import type { PoliciesView } from '../api/views.ts';

type Lists = Record<PolicyEffect, number[]>;

export interface Replayed {
  view: PoliciesView;
  /** The debates behind each policy's counts. */
  positions: Map<string, Lists>;
}

export function replayAt(read: ReplayCases, weight: number): Replayed {
  const positions = new Map<string, Lists>();
  function listsOf(policy: string): Lists {
    if (!positions.has(policy)) positions.set(policy, { fired: [], prevented: [], lost: [] });
    return positions.get(policy) as Lists;
  }
  const policies = replayPolicies(read.cases, {
    weights: { collapse: weight, correction: 1 },
    seed: 0,
    reference: read.reference,
    onFired(policy, row, effect) {
      const [lists, position] = [listsOf(policy), read.positions[row] as number];
      lists.fired.push(position);
      if (effect !== 0) lists[effect > 0 ? 'prevented' : 'lost'].push(position);
    },
  });
  for (const { name } of policies) listsOf(name);
  const { debates } = read.counts;
  return { view: { weight, debates, policies, warnings: read.warningsOn(policies) }, positions };
}
