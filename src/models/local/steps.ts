import { setImmediate, setTimeout } from 'node:timers/promises';
import type { CallOptions } from '../../core/model.ts';

/** A call either reads its prompt, or writes one token of its reply. */
export type StepKind = 'read' | 'write';

interface Step {
  model: object;
  kind: StepKind;
  /** Never rejects. */
  start(): Promise<void>;
}

/**
 * Decides who has the cores. Prompts are read first and one at a time, so that each can use what
 * the last has read. A model's writers then step together, which puts their tokens in one batch:
 * left to themselves, they fall out of step and take turns.
 */
export class Steps {
  readonly #waiting = new Set<Step>();
  #isRunning = false;
  #lastModel: object | undefined;

  /** An abort drops a waiting step at once. A running step must stop itself. */
  take<T>(
    model: object,
    kind: StepKind,
    work: () => Promise<T>,
    { signal, onWait }: CallOptions = {},
  ): Promise<T> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const drop = (): void => {
        this.#waiting.delete(step);
        reject(signal?.reason);
      };
      const start = async (): Promise<T> => {
        signal?.removeEventListener('abort', drop);
        onWait?.(false);
        return work();
      };
      const step: Step = { model, kind, start: () => start().then(resolve, reject) };
      signal?.addEventListener('abort', drop, { once: true });
      onWait?.(true);
      this.#waiting.add(step);
      if (!this.#isRunning) void this.#run();
    });
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    do {
      // By now, the calls that have just had a step have asked for their next.
      await setImmediate();
      const model = this.#next()[0]?.model ?? this.#lastModel;
      // The library takes a model's threads back on a timer. Until then the next gets half.
      if (model !== this.#lastModel) await setTimeout();
      this.#lastModel = model;
      const steps = this.#next();
      for (const step of steps) this.#waiting.delete(step);
      await Promise.all(steps.map((step) => step.start()));
    } while (this.#waiting.size > 0);
    this.#isRunning = false;
  }

  #next(): Step[] {
    const waiting = [...this.#waiting];
    const reading = waiting.find(({ kind }) => kind === 'read');
    return reading ? [reading] : waiting.filter(({ model }) => model === waiting[0]?.model);
  }
}
