import type { SharedState } from '../../core/shared-state.ts';
import {
  type Rates,
  type RateUpdate,
  type RateWindow,
  type Ruling,
  ruleOn,
} from './rate-window.ts';

/** Leave to send one call. `second` is where its tokens were counted. */
export interface Grant {
  second: number;
  tokens: number;
}

interface Ask {
  tokens: number;
  resolve(grant: Grant | undefined): void;
  reject(error: unknown): void;
}

export type Hold = NonNullable<Ruling['held']>;

/** Counts an endpoint's rates in shared state. What comes up during one update goes in the next. */
export class RateKeeper {
  readonly #shared: SharedState;
  readonly #key: string;
  readonly #rates: Rates;
  readonly #onHold: (hold: Hold) => void;
  #asks: Ask[] = [];
  #corrections: RateUpdate['corrections'] = [];
  #pauseMs = 0;
  #isUpdating = false;

  constructor(shared: SharedState, endpoint: string, rates: Rates, onHold: (hold: Hold) => void) {
    this.#shared = shared;
    this.#key = `rates:${endpoint}`;
    this.#rates = rates;
    this.#onHold = onHold;
  }

  /** Gives nothing if the call has to wait, and then `onHold` has said for how long. */
  ask(tokens: number): Promise<Grant | undefined> {
    return new Promise((resolve, reject) => {
      this.#asks.push({ tokens, resolve, reject });
      void this.#update();
    });
  }

  correct({ second, tokens }: Grant, usedTokens: number): void {
    if (usedTokens === tokens) return;
    this.#corrections.push([second, usedTokens - tokens]);
    void this.#update();
  }

  pause(milliseconds: number): void {
    this.#pauseMs = Math.max(this.#pauseMs, milliseconds);
    void this.#update();
  }

  async #update(): Promise<void> {
    if (this.#isUpdating) return;
    this.#isUpdating = true;
    while (this.#asks.length > 0 || this.#corrections.length > 0 || this.#pauseMs > 0) {
      const asks = this.#asks;
      const update = {
        asks: asks.map(({ tokens }) => tokens),
        corrections: this.#corrections,
        pauseMs: this.#pauseMs,
      };
      this.#asks = [];
      this.#corrections = [];
      this.#pauseMs = 0;
      try {
        const ruling = await this.#shared.update<RateWindow, Ruling>(this.#key, (state, nowMs) =>
          ruleOn(update, this.#rates, state, nowMs),
        );
        this.#answer(asks, ruling);
      } catch (error) {
        // A lost correction leaves the worst case counted, which is no reason to lose a paid reply.
        for (const { reject } of asks) reject(error);
      }
    }
    this.#isUpdating = false;
  }

  #answer(asks: Ask[], { granted, second, held }: Ruling): void {
    if (held) {
      this.#onHold(held);
      // Or a small call that asked later would overtake a large one.
      asks.push(...this.#asks.splice(0));
    }
    for (const [index, { tokens, resolve }] of asks.entries()) {
      resolve(index < granted ? { second, tokens } : undefined);
    }
  }
}
