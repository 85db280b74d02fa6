/** One refusal undoes this many replies, so stray 429s under a quarter of calls cost little. */
const REPLIES_TO_GROW = 3;
const MOST_REPLIES_TO_GROW = 96;

/**
 * How many calls an endpoint takes at once, learned from its refusals. Each refused call was one
 * too many, so it takes one off the limit; halving for each would stall a run on stray 429s.
 */
export class AdaptiveLimit {
  #most: number;
  #current: number;
  #peak = 0;
  #burst = 0;
  #floor = 1;
  /** The limit at which the last burst of refusals began. */
  #wall = 0;
  #repliesToPassWall = REPLIES_TO_GROW;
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
    return this.#burst;
  }

  answered(): void {
    if (this.#current === this.#most) return;
    const needed = this.#current + 1 === this.#wall ? this.#repliesToPassWall : REPLIES_TO_GROW;
    if (++this.#replies < needed) return;
    this.#replies = 0;
    this.#current++;
  }

  /** Calls sent before the first refusal came back are one burst, which halves the limit at most. */
  refused(burst: number): void {
    if (burst === this.#burst) {
      this.#burst++;
      this.#current = Math.min(this.#current, this.#peak);
      this.#floor = Math.ceil(this.#current / 2);
      // Refusals at one height again and again are a real limit, which is tried ever more rarely.
      this.#repliesToPassWall =
        this.#current >= this.#wall && this.#current <= this.#wall + 1
          ? Math.min(this.#repliesToPassWall * 2, MOST_REPLIES_TO_GROW)
          : REPLIES_TO_GROW;
      this.#wall = this.#current;
    }
    this.#current = Math.max(this.#floor, this.#current - 1);
  }
}
