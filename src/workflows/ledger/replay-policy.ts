import type { Rules } from '../../analysis/ledger/rules.ts';
import type { Case } from '../../analysis/replay/cases.ts';
import { gateRound } from '../../analysis/replay/gates.ts';
import { POLICY_FORMAT, type Policy } from '../../analysis/replay/policy.ts';
import { POLICY_NAMES, type PolicyResult } from '../../analysis/replay/replay.ts';
import { ElenchusError } from '../../core/errors.ts';
import { oneOf } from '../../core/suggest.ts';

/** By model and question. */
export type FlipRates = Map<string, Map<string, number[]>>;

function refuse(name: string, cause: string): never {
  throw new ElenchusError('usage', `The policy "${name}" cannot be saved: ${cause}`);
}

export function checkPolicyName(name: string): void {
  if (oneOf('--policy', name, POLICY_NAMES) === 'probe-revote') {
    refuse(name, 'it votes again on finished debates, so it cannot stop a live one.');
  }
}

interface PolicySource {
  policies: PolicyResult[];
  rules: Rules;
  cases: Case[];
  flipRates: FlipRates;
  /** What was replayed, in words. */
  source: string;
}

/** One replayed policy, in the form that a live run takes. */
export function livePolicy(
  name: string,
  { policies, rules, cases, flipRates, source }: PolicySource,
): Policy {
  const chosen = policies.find((policy) => policy.name === name);
  if (!chosen) refuse(name, 'no debated question has been screened. Run "elenchus probe" first.');
  const { gate, description } = chosen;
  const round = gateRound(gate);
  if (cases.every(({ lastRound }) => lastRound <= round)) {
    refuse(name, `it decides after round ${round}, when these debates are already over.`);
  }
  // Questions that were screened but not yet debated are the ones that a live run is for.
  const screens = [...flipRates].map(([model, questions]) => [
    model,
    Object.fromEntries(questions),
  ]);
  return {
    format: POLICY_FORMAT,
    version: 1,
    description: `${name}: ${description}. Replayed on ${source}.`,
    gate,
    parser: rules.parser,
    ties: rules.ties,
    ...(gate.kind === 'probe' && { flipRates: Object.fromEntries(screens) }),
  };
}
