import type { Notice, SetupContext } from '../core/notices.ts';
import type { Debate, Message } from '../core/records.ts';
import type { Access } from '../store/backend.ts';
import { DEFAULT_STORE } from '../store/location.ts';
import { openStore, type Store } from '../store/store.ts';
import type { TrainingEvent } from '../training/types.ts';

export type RunEvent =
  | Notice
  | TrainingEvent
  | { type: 'started'; run: string; total: number; finished: number; callsPerItem: number }
  | { type: 'call'; position: number; replayed: boolean }
  | { type: 'finished'; position: number; debate?: Debate };

/** Gets one person's turn, given what a model in that seat would be sent. */
export type AskHuman = (
  speaker: string,
  messages: Message[],
  signal: AbortSignal,
) => Promise<string>;

/** What a caller supplies around a run, none of which changes its results. */
export interface RunContext {
  onEvent?: (event: RunEvent) => void;
  /** Stops the run, which can then be resumed. */
  signal?: AbortSignal;
  /** Where keys and addresses are read from; `process.env` by default. */
  env?: Record<string, string | undefined>;
  askHuman?: AskHuman;
}

export interface StoreOption {
  /** A folder or a `postgres://` URL: by default `ELENCHUS_STORE`, or `.elenchus`. */
  store?: string | undefined;
}

export const setupContext = (context: RunContext, offline = false): SetupContext => ({
  env: context.env ?? process.env,
  offline,
  notify: (notice) => context.onEvent?.(notice),
  signal: context.signal,
});

export const storeLocation = (
  { store }: StoreOption,
  { env = process.env }: RunContext = {},
): string => store ?? (env.ELENCHUS_STORE || DEFAULT_STORE);

/** Opens the store for one piece of work, and always closes it. The signal ends any wait for it. */
export async function withStore<T>(
  option: StoreOption,
  access: Access,
  work: (store: Store) => Promise<T>,
  context: RunContext = {},
): Promise<T> {
  const store = await openStore(storeLocation(option, context), access, setupContext(context));
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
