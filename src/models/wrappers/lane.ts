import { AdaptiveLimit } from './adaptive-limit.ts';
import { type Waiter, WaitingLine } from './waiting-line.ts';

export interface WaitingCall extends Waiter {
  signal: AbortSignal | undefined;
  start(): void;
  fail(reason: unknown): void;
}

/** One endpoint's calls, in flight and waiting. */
export class Lane {
  readonly line = new WaitingLine<WaitingCall>();
  readonly limit: AdaptiveLimit;
  inFlight = 0;
  /** Set by the endpoint's own word, on the clock of `performance.now()`. */
  pausedUntil = 0;
  /** Set by its rates, on the same clock. */
  heldUntil = 0;

  constructor(concurrency: number) {
    this.limit = new AdaptiveLimit(concurrency);
  }

  get opensAt(): number {
    return Math.max(this.pausedUntil, this.heldUntil);
  }

  get hasRoom(): boolean {
    return this.inFlight < this.limit.current;
  }

  get isOpen(): boolean {
    return this.hasRoom && (this.opensAt === 0 || this.opensAt <= performance.now());
  }
}
