import type { Debate } from '../../core/records.ts';

import { questionIdOf } from '../ledger/course.ts';
import type { VoteRules } from '../ledger/rules.ts';
import { modelsOf, signalsOf } from '../ledger/signals.ts';
import { reread, votingOn } from '../ledger/voting.ts';
import { debaterRounds } from '../outcome.ts';

import { fires, type Gate, gateRound } from './gates.ts';

export const POLICY_FORMAT = 'elenchus-policy';

/** A rule for stopping a debate early and keeping its opening answer. It needs no other file. */
export interface Policy extends VoteRules {
  format: typeof POLICY_FORMAT;
  version: 1;
  /** For the reader: it decides nothing. */
  description?: string;
  gate: Gate;
  /** For a probe gate: the seats' flip rates, by model and item. Other items are never frozen. */
  flipRates?: Record<string, Record<string, number[]>>;
}

/** The round after which a policy decides. A debate needs a later round for it to have effect. */
export const decisionRound = (policy: Policy): number => gateRound(policy.gate);

const own = <T>(record: Record<string, T> | undefined, key: string): T | undefined =>
  record && Object.hasOwn(record, key) ? record[key] : undefined;

/** Whether to stop a debate whose debaters have just spoken in `round`. */
export function freezes(
  policy: Policy,
  debate: Pick<Debate, 'item' | 'turns'>,
  round: number,
): boolean {
  if (round !== decisionRound(policy)) return false;
  const { item } = debate;
  const rounds = debaterRounds(debate)
    .slice(0, round + 1)
    .map((turns) => reread(turns, item, policy.parser));
  const flipRates = modelsOf(rounds[0] ?? []).flatMap(
    (model) => own(own(policy.flipRates, model), questionIdOf(item)) ?? [],
  );
  return fires(policy.gate, { signals: signalsOf(rounds, votingOn(item, policy.ties)), flipRates });
}
