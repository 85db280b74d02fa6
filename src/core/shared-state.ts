/** Gives the next state and a result. It is pure, since a store may run it more than once. */
export type Change<State, Result> = (
  state: State | undefined,
  nowMs: number,
) => { state: State; result: Result };

/** Small JSON values that all the processes of a run change one at a time, by one clock. */
export interface SharedState {
  update<State, Result>(key: string, change: Change<State, Result>): Promise<Result>;
}

/** A process that has left no sign of life for this long is taken for dead. */
export const SILENCE_MS = 10_000;

/** The state of a run that has one process. */
export function stateInMemory(): SharedState {
  const states = new Map<string, unknown>();
  return {
    async update<State, Result>(key: string, change: Change<State, Result>): Promise<Result> {
      const { state, result } = change(states.get(key) as State | undefined, performance.now());
      states.set(key, state);
      return result;
    },
  };
}
