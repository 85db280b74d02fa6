import { SILENCE_MS } from '../../core/shared-state.ts';
import { type ModelUsage, totalUsage } from '../../store/journal.ts';
import type { Limits } from '../planning/roster.ts';
import type { Stop } from './stop.ts';

export type Caps = Pick<Limits, 'maxCost' | 'maxCalls'>;

export interface Bill {
  cost: number;
  /** The model did not take its token limit, so its next reply may cost anything. */
  isUnbounded?: boolean;
}

/** A call that wants to start. */
export interface Claim {
  id: string;
  /** The process that makes it. */
  holder: string;
  model: string;
  worstCost: number;
}

interface Account {
  model: string;
  largestCost: number;
  /** Set once a bill has passed the worst case, as a hidden prompt makes it. */
  overrun: number;
  /** Until a model is known to keep to its limit, its calls go one at a time under a cost cap. */
  isBounded?: boolean;
}

/** What a run has spent and set aside. It is plain JSON, so that workers can share it. */
export interface Spending {
  calls: number;
  cost: number;
  accounts: Account[];
  holds: Array<Claim & { amount: number }>;
  /** When each holder last gave a sign of life. */
  seenAt: Record<string, number>;
}

export const nothingSpent = (): Spending => ({
  calls: 0,
  cost: 0,
  accounts: [],
  holds: [],
  seenAt: {},
});

function accountOf({ accounts }: Spending, model: string): Account {
  const known = accounts.find((account) => account.model === model);
  if (known) return known;
  const account = { model, largestCost: 0, overrun: 0 };
  accounts.push(account);
  return account;
}

const liveHolds = ({ holds, seenAt }: Spending, nowMs: number): Spending['holds'] =>
  holds.filter(({ holder }) => nowMs - (seenAt[holder] ?? Number.NEGATIVE_INFINITY) < SILENCE_MS);

/** Takes in the journal's totals, and frees what dead holders had set aside. */
export function reconcile(spending: Spending, journalled: ModelUsage[], nowMs: number): void {
  const cost = journalled.reduce((sum, usage) => sum + (usage.cost ?? 0), 0);
  // Workers of an earlier start may have been billed since the journal was read.
  spending.calls = Math.max(spending.calls, totalUsage(journalled).calls);
  spending.cost = Math.max(spending.cost, cost);
  spending.holds = liveHolds(spending, nowMs);
  for (const { model, largestCost } of journalled) {
    const account = accountOf(spending, model);
    account.largestCost = Math.max(account.largestCost, largestCost ?? 0);
  }
}

function capInTheWay(spending: Spending, caps: Caps, amount: number): Stop | null {
  const { maxCalls, maxCost } = caps;
  const { calls, cost, holds } = spending;
  if (maxCalls !== null && calls + holds.length >= maxCalls) {
    return { reason: 'max-calls', message: `The run has reached --max-calls ${maxCalls}.` };
  }
  const setAside = holds.reduce((sum, hold) => sum + hold.amount, 0);
  if (maxCost === null || cost + setAside + amount <= maxCost) return null;
  const message =
    `The run has cost $${cost.toFixed(4)}, and its next call could cost ` +
    `$${amount.toFixed(4)}, which would pass --max-cost ${maxCost}.`;
  return { reason: 'max-cost', message };
}

/**
 * Sets a call's worst case aside if it fits. What a dead holder set aside still counts, since its
 * calls may have been billed, but nobody waits for it.
 */
export function tryToHold(
  spending: Spending,
  claim: Claim,
  caps: Caps,
  nowMs: number,
): 'held' | 'wait' | Stop {
  if (spending.holds.some(({ id }) => id === claim.id)) return 'held';
  const account = accountOf(spending, claim.model);
  const amount = Math.max(claim.worstCost + account.overrun, account.largestCost);
  const live = liveHolds(spending, nowMs);
  const cap = capInTheWay(spending, caps, amount);
  if (cap && live.length > 0) return 'wait';
  if (cap && spending.holds.length === 0) return cap;
  if (cap) {
    const lost = `That includes ${spending.holds.length} calls of workers that died, which a resume frees.`;
    return { ...cap, message: `${cap.message} ${lost}` };
  }
  const goesAlone = caps.maxCost !== null && !account.isBounded;
  if (goesAlone && live.some(({ model }) => model === claim.model)) return 'wait';
  spending.holds.push({ ...claim, amount });
  return 'held';
}

/** Ends a hold, with what the call cost or with null if it got no reply. It is safe to repeat. */
export function release(spending: Spending, claim: Claim, bill: Bill | null): void {
  const index = spending.holds.findIndex(({ id }) => id === claim.id);
  if (index < 0) return;
  spending.holds.splice(index, 1);
  if (!bill) return;
  const account = accountOf(spending, claim.model);
  spending.calls += 1;
  spending.cost += bill.cost;
  account.largestCost = Math.max(account.largestCost, bill.cost);
  if (bill.cost > claim.worstCost) account.overrun = Math.max(account.overrun, bill.cost);
  account.isBounded = account.isBounded !== false && !bill.isUnbounded;
}
