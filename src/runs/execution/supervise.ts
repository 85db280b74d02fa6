import { setMaxListeners } from 'node:events';
import type { Model } from '../../core/model.ts';
import { type SharedState, stateInMemory } from '../../core/shared-state.ts';
import type { Store } from '../../store/store.ts';
import type { RunContext } from '../context.ts';
import type { Limits } from '../planning/roster.ts';
import { Budget } from './budget.ts';
import type { CallerParts } from './caller.ts';
import { asStop, RunStopped, type Stop } from './stop.ts';

export interface Supervision {
  store: Store;
  /** The name under which calls are journalled. */
  runId: string;
  seed: number;
  models: Map<string, Model>;
  limits: Limits;
  isResumed: boolean;
  keepsFailures: boolean;
  context: RunContext;
  /** Where the spending is counted, if workers spend too. */
  shared?: SharedState;
}

/** Does work that calls models under a run's caps and signal. Gives what stopped it, if anything. */
export async function supervise(
  { store, limits, context, shared = stateInMemory(), ...given }: Supervision,
  work: (parts: CallerParts) => Promise<void>,
): Promise<Stop | null> {
  const controller = new AbortController();
  const { signal } = controller;
  // Every waiting call listens to it.
  setMaxListeners(0, signal);
  const stop = (cause: unknown): void => controller.abort(cause);
  const interrupt = (): void => stop(new RunStopped('interrupted', 'The run was interrupted.'));
  if (context.signal?.aborted) interrupt();
  context.signal?.addEventListener('abort', interrupt);
  const { lost } = store.locks;
  const yieldLock = (): void => stop(lost.reason);
  lost.addEventListener('abort', yieldLock);

  try {
    const { journal } = store;
    const budget = new Budget(limits, shared, given.runId);
    if (budget.isCapped) await budget.startFrom(await journal.usage(given.runId));
    await work({ ...given, journal, budget, signal, stop, context });
    return null;
  } catch (error) {
    // The first cause is the real one; later errors only follow from the abort.
    return asStop(signal.aborted ? signal.reason : error);
  } finally {
    context.signal?.removeEventListener('abort', interrupt);
    lost.removeEventListener('abort', yieldLock);
  }
}
