import { setMaxListeners } from 'node:events';
import type { CallOptions } from '../../core/model.ts';
import { Lane, type WaitingCall } from './lane.ts';
import { LONGEST_TIMER_MS } from './sleep.ts';
import { goesBefore, type Place } from './waiting-line.ts';

/** The calls in flight over all endpoints. A call takes a slot only once its lane lets it go. */
export class Slots {
  readonly #total: number;
  readonly #lanes: Lane[] = [];
  /** One listener a signal, since adding one takes longer the more there are. */
  readonly #watched = new Map<AbortSignal, Set<WaitingCall>>();
  readonly #knownSignals = new WeakSet<AbortSignal>();
  #arrivals = 0;
  #inFlight = 0;
  #alarm: { at: number; timer: NodeJS.Timeout } | undefined;

  constructor(total: number) {
    this.#total = total;
  }

  addLane(): Lane {
    const lane = new Lane(this.#total);
    this.#lanes.push(lane);
    // A call cannot be taken back, so an endpoint that hangs must have left a slot for the others.
    if (this.#lanes.length > 1) {
      for (const { limit } of this.#lanes) limit.lowerMostTo(Math.max(1, this.#total - 1));
    }
    return lane;
  }

  placeFor({ priority = 0, signal }: CallOptions): Place {
    if (signal && !this.#knownSignals.has(signal)) {
      this.#knownSignals.add(signal);
      // Every call in flight listens to the run's one signal, which is not a leak.
      setMaxListeners(0, signal);
    }
    return { priority, arrival: this.#arrivals++ };
  }

  /** Gives nothing to wait for if a slot is free now. */
  take(lane: Lane, place: Place, signal: AbortSignal | undefined): Promise<void> | undefined {
    signal?.throwIfAborted();
    if (this.#inFlight < this.#total && !lane.line.first && lane.isOpen) {
      this.#occupy(lane);
      return undefined;
    }
    return new Promise((start, fail) => {
      const { priority, arrival } = place;
      const call = { priority, arrival, hasLeft: false, signal, start, fail };
      lane.line.add(call);
      this.#watch(call);
      this.#startWaiting();
    });
  }

  release(lane: Lane): void {
    lane.inFlight--;
    this.#inFlight--;
    this.#startWaiting();
  }

  #occupy(lane: Lane): void {
    lane.inFlight++;
    this.#inFlight++;
  }

  #startWaiting(): void {
    while (this.#inFlight < this.#total) {
      const lane = this.#nextLane();
      const call = lane?.line.first;
      if (!lane || !call) break;
      this.#occupy(lane);
      this.#leave(call);
      call.start();
    }
    this.#setAlarm();
  }

  /** The one with the fewest calls in flight, or a slow endpoint would gather all the slots. */
  #nextLane(): Lane | undefined {
    let best: Lane | undefined;
    for (const lane of this.#lanes) {
      const call = lane.line.first;
      if (!call || !lane.isOpen) continue;
      const isBetter =
        !best ||
        lane.inFlight < best.inFlight ||
        (lane.inFlight === best.inFlight && goesBefore(call, best.line.first as Place));
      if (isBetter) best = lane;
    }
    return best;
  }

  /** No timer is left once nothing waits, so that it cannot keep the process alive. */
  #setAlarm(): void {
    let at = Infinity;
    if (this.#inFlight < this.#total) {
      for (const lane of this.#lanes) {
        if (lane.line.first && lane.hasRoom) at = Math.min(at, lane.opensAt);
      }
    }
    if (at === (this.#alarm?.at ?? Infinity)) return;
    clearTimeout(this.#alarm?.timer);
    this.#alarm = undefined;
    if (at === Infinity) return;
    const delayMs = Math.min(Math.max(1, Math.ceil(at - performance.now())), LONGEST_TIMER_MS);
    const ring = (): void => {
      this.#alarm = undefined;
      this.#startWaiting();
    };
    this.#alarm = { at, timer: setTimeout(ring, delayMs) };
  }

  #watch(call: WaitingCall): void {
    const { signal } = call;
    if (!signal) return;
    const calls = this.#watched.get(signal);
    if (calls) {
      calls.add(call);
      return;
    }
    this.#watched.set(signal, new Set([call]));
    signal.addEventListener('abort', this.#onAbort);
  }

  #leave(call: WaitingCall): void {
    call.hasLeft = true;
    const { signal } = call;
    const calls = signal && this.#watched.get(signal);
    if (!signal || !calls?.delete(call) || calls.size > 0) return;
    this.#watched.delete(signal);
    signal.removeEventListener('abort', this.#onAbort);
  }

  readonly #onAbort = (event: Event): void => {
    const signal = event.target as AbortSignal;
    for (const call of this.#watched.get(signal) ?? []) {
      this.#leave(call);
      call.fail(signal.reason);
    }
    this.#startWaiting();
  };
}
