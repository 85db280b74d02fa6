import { randomUUID } from 'node:crypto';
import type { Price, TokenUsage } from '../../core/model.ts';
import { type SharedState, SILENCE_MS } from '../../core/shared-state.ts';
import type { ModelUsage } from '../../store/journal.ts';
import {
  type Bill,
  type Caps,
  type Claim,
  nothingSpent,
  reconcile,
  release,
  type Spending,
  tryToHold,
} from './spending.ts';
import { RunStopped } from './stop.ts';

export const costOf = (usage: TokenUsage, price: Price | null): number | null =>
  price && (usage.inputTokens * price.input + usage.outputTokens * price.output) / 1e6;

/** Ends a reservation with what the call cost, or with null if it got no reply. */
export type Settle = (bill: Bill | null) => Promise<void>;

/** How often a waiting call looks whether another process has made room. */
const LOOK_AGAIN_MS = 50;

/** Holds a run under its caps by setting aside each call's worst case before it starts. */
export class Budget {
  readonly isCapped: boolean;
  private readonly caps: Caps;
  private readonly shared: SharedState;
  private readonly key: string;
  private readonly holder = randomUUID().slice(0, 8);
  private claims = 0;
  /** By model, the last call in line. Only the first asks, so that waiting costs little. */
  private readonly lines = new Map<string, Promise<unknown>>();
  private readonly waiting = new Set<() => void>();

  constructor(caps: Caps, shared: SharedState, runId: string) {
    this.isCapped = caps.maxCost !== null || caps.maxCalls !== null;
    this.caps = caps;
    this.shared = shared;
    this.key = `${runId}:spending`;
  }

  async startFrom(journalled: ModelUsage[]): Promise<void> {
    await this.change((spending, nowMs) => reconcile(spending, journalled, nowMs));
  }

  /** Tells other processes that this one's calls are still in flight. */
  async keepAlive(): Promise<void> {
    if (this.isCapped) await this.change(() => {});
  }

  /** Waits until the call fits under the caps. Throws once it cannot, with nothing in flight. */
  async reserve(model: string, worstCost: () => number, signal: AbortSignal): Promise<Settle> {
    if (!this.isCapped) return async () => {};
    const { holder } = this;
    const claim = { id: `${holder}.${this.claims++}`, holder, model, worstCost: worstCost() };
    const hold = (): Promise<void> => this.hold(claim, signal);
    const held = (this.lines.get(model) ?? Promise.resolve()).then(hold, hold);
    this.lines.set(model, held);
    await held;
    return async (bill) => {
      await this.change((spending) => release(spending, claim, bill));
      for (const wake of this.waiting) wake();
    };
  }

  private async hold(claim: Claim, signal: AbortSignal): Promise<void> {
    for (;;) {
      signal.throwIfAborted();
      const answer = await this.change((spending, nowMs) =>
        tryToHold(spending, claim, this.caps, nowMs),
      );
      if (answer === 'held') return;
      if (answer !== 'wait') throw new RunStopped(answer.reason, answer.message);
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          clearTimeout(timer);
          this.waiting.delete(wake);
          resolve();
        };
        const timer = setTimeout(wake, LOOK_AGAIN_MS);
        this.waiting.add(wake);
      });
    }
  }

  private change<Result>(apply: (spending: Spending, nowMs: number) => Result): Promise<Result> {
    return this.shared.update<Spending, Result>(this.key, (state = nothingSpent(), nowMs) => {
      const recent = Object.entries(state.seenAt).filter(([, at]) => nowMs - at < SILENCE_MS);
      state.seenAt = { ...Object.fromEntries(recent), [this.holder]: nowMs };
      return { state, result: apply(state, nowMs) };
    });
  }
}
