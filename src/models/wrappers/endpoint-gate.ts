import { asksToSlowDown, type CallOptions, ModelError } from '../../core/model.ts';
import type { Notify } from '../../core/notices.ts';
import type { SharedState } from '../../core/shared-state.ts';
import type { Lane } from './lane.ts';
import { type Grant, type Hold, RateKeeper } from './rate-keeper.ts';
import type { Rates } from './rate-window.ts';
import { untilAborted } from './sleep.ts';
import type { Slots } from './slots.ts';
import type { TokenNeeds } from './token-needs.ts';

export interface GatedCall<Result> {
  /** The model's name, for errors. */
  name: string;
  options: CallOptions;
  send(): Promise<Result>;
  needs(): TokenNeeds;
  tokensUsed(result: Result): number;
}

/** Another process may give tokens back at any time, and cannot say so. */
const TOKEN_POLL_MS = 1000;
const NO_NEEDS: TokenNeeds = { likely: 0, most: 0 };
const UNITS = { requestsPerMinute: 'requests', tokensPerMinute: 'tokens' } as const;

/** Lets calls through to one endpoint, within its rates and as fast as it takes them. */
export class EndpointGate {
  readonly lane: Lane;
  readonly rates: Rates = {};
  readonly #name: string;
  readonly #slots: Slots;
  readonly #keeper: RateKeeper;
  readonly #notify: Notify;
  readonly #reached = new Set<keyof Rates>();
  #heldBy: Hold['by'] | undefined;
  /** The most that a call has used beyond its worst case, as a hidden prompt makes it. */
  #overrun = 0;

  constructor(name: string, slots: Slots, shared: SharedState, notify: Notify) {
    this.lane = slots.addLane();
    this.#name = name;
    this.#slots = slots;
    this.#notify = notify;
    this.#keeper = new RateKeeper(shared, name, this.rates, (hold) => this.#hold(hold));
  }

  async pass<Result>(call: GatedCall<Result>): Promise<Result> {
    const { lane } = this;
    const { requestsPerMinute, tokensPerMinute } = this.rates;
    const needs = tokensPerMinute === undefined ? NO_NEEDS : call.needs();
    let grant: Grant | undefined;
    if (requestsPerMinute !== undefined || tokensPerMinute !== undefined) {
      grant = await this.#takeSlotWithinRates(call, needs);
    } else {
      const waiting = this.#slots.take(
        lane,
        this.#slots.placeFor(call.options),
        call.options.signal,
      );
      if (waiting) await waiting;
    }

    const burst = lane.limit.started(lane.inFlight);
    // A call that fails may still have been counted by the endpoint.
    let used = needs.likely;
    try {
      const result = await call.send();
      lane.limit.answered();
      if (needs !== NO_NEEDS) used = call.tokensUsed(result);
      return result;
    } catch (error) {
      if (error instanceof ModelError && asksToSlowDown(error)) {
        lane.limit.refused(burst);
        if (error.retryAfterMs) this.#pause(error.retryAfterMs, grant !== undefined);
      }
      throw error;
    } finally {
      if (grant) this.#settle(grant, used, needs);
      this.#slots.release(lane);
    }
  }

  /** The rates are asked with the slot in hand, so that a call is counted when it is really sent. */
  async #takeSlotWithinRates(
    { name, options }: GatedCall<unknown>,
    needs: TokenNeeds,
  ): Promise<Grant> {
    const { tokensPerMinute = 0 } = this.rates;
    if (needs.likely > tokensPerMinute) {
      throw new ModelError(
        'fatal',
        `A call to ${name} needs about ${needs.likely} tokens with its reply, and its endpoint ` +
          `is held to ${tokensPerMinute} a minute. Raise tokensPerMinute or --tokens-per-minute.`,
      );
    }
    const { signal } = options;
    const place = this.#slots.placeFor(options);
    for (;;) {
      await this.#slots.take(this.lane, place, signal);
      let grant: Grant | undefined;
      try {
        const tokens = Math.min(needs.most + this.#overrun, tokensPerMinute);
        const given = await untilAborted(this.#keeper.ask(tokens), signal);
        // The endpoint may have asked for a pause meanwhile.
        if (this.lane.pausedUntil <= performance.now()) grant = given;
        else if (given) this.#keeper.correct(given, 0);
      } finally {
        if (!grant) this.#slots.release(this.lane);
      }
      if (grant) return grant;
    }
  }

  #settle(grant: Grant, used: number, needs: TokenNeeds): void {
    this.#overrun = Math.max(this.#overrun, used - needs.most);
    this.#keeper.correct(grant, used);
    if (used < grant.tokens && this.#heldBy === 'tokensPerMinute') this.lane.heldUntil = 0;
  }

  #pause(milliseconds: number, isShared: boolean): void {
    this.lane.pausedUntil = Math.max(this.lane.pausedUntil, performance.now() + milliseconds);
    if (isShared) this.#keeper.pause(milliseconds);
  }

  #hold({ by, ms }: Hold): void {
    const waitMs = by === 'tokensPerMinute' ? Math.min(ms, TOKEN_POLL_MS) : ms;
    this.lane.heldUntil = performance.now() + waitMs;
    this.#heldBy = by;
    if (by === 'pause' || this.#reached.has(by)) return;
    this.#reached.add(by);
    const message = `Calls to ${this.#name} are waiting, to stay within ${this.rates[by]} ${UNITS[by]} a minute.`;
    this.#notify({ type: 'notice', message });
  }
}
