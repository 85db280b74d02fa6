/** One refusal undoes this many replies, so stray 429s under a quarter of calls cost little. */
const REPLIES_TO_GROW = 3;
/** Bursts in a row that must end at one height before it is taken for a real limit. */
const HITS_TO_BELIEVE = 3;
const MOST_ROUNDS_BETWEEN_TRIES = 32;

/**
 * How many calls an endpoint takes at once, learned from its refusals. Each refused call was one
 * too many, so it takes one off the limit; halving for each would stall a run on stray 429s.
 */
export class AdaptiveLimit {
  #most: number;
  #current: number;
  #peak = 0;
  /** The latest burst of refusals, with the limit and the wall that it found. */
  #burst = { number: 0, from: 0, wall: 0, hits: 0 };
  /** One above where the latest burst ended, and how many in a row have ended there. */
  #wall = 0;
  #hits = 0;
  #replies = 0;

  constructor(most: number) {
    this.#most = most;
    this.#current = most;
  }

  get current(): number {
    return this.#current;
  }

  lowerMostTo(most: number): void {
    this.#most = Math.min(this.#most, most);
    this.#current = Math.min(this.#current, most);
  }

  /** Gives the burst that the call belongs to, should it be refused. */
  started(inFlight: number): number {
    this.#peak = Math.max(this.#peak, inFlight);
    return this.#burst.number;
  }

  answered(): void {
    if (this.#current === this.#most) return;
    if (++this.#replies < this.#repliesToGrow()) return;
    this.#replies = 0;
    this.#current++;
  }

  /** Calls sent before the first refusal came back are one burst, which halves the limit at most. */
  refused(burst: number): void {
    if (burst === this.#burst.number) {
      this.#current = Math.min(this.#current, this.#peak);
      this.#burst = { number: burst + 1, from: this.#current, wall: this.#wall, hits: this.#hits };
    }
    const { from, wall, hits } = this.#burst;
    this.#current = Math.max(Math.ceil(from / 2), this.#current - 1);
    this.#wall = this.#current + 1;
    this.#hits = this.#wall === wall && from >= wall ? hits + 1 : 0;
  }

  /** A real limit is tried ever more rarely, since each try may pause the whole endpoint. */
  #repliesToGrow(): number {
    if (this.#hits < HITS_TO_BELIEVE || this.#current + 1 !== this.#wall) return REPLIES_TO_GROW;
    const rounds = 2 ** (this.#hits - HITS_TO_BELIEVE + 1);
    return Math.min(rounds, MOST_ROUNDS_BETWEEN_TRIES) * this.#current;
  }
}
