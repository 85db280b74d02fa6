import { type ModelScreen, summariseModel } from '../../analysis/probe/summary.ts';
import type { ProbeRow } from '../../core/probe-rows.ts';
import { counted, excerpt } from '../../core/text.ts';
import { type RunContext, type StoreOption, storeLocation, withStore } from '../../runs/context.ts';
import type { Stop } from '../../runs/execution/stop.ts';
import { totalUsage, type Usage } from '../../store/journal.ts';
import { openStore, type Store } from '../../store/store.ts';
import {
  holdingProbe,
  journalIdOf,
  pagesOf,
  removeProbe,
  requireProbe,
  rowsOf,
  SCREEN,
  type StoredProbe,
  storedProbes,
} from './store.ts';

export interface ProbeReport {
  probe: string;
  /** `screen`, or the layout that it was imported from. */
  source: string;
  status: 'complete' | 'incomplete';
  stopped?: Stop;
  /** `failed` items have a failed call; their other replies count. Null for an import. */
  items: { total: number; done: number; failed: number } | null;
  usage: Usage | null;
  models: ModelScreen[];
  warnings: string[];
}

const errorsOf = ({ openingReplies = [], challenges }: ProbeRow): string[] =>
  [...openingReplies, ...challenges].flatMap(({ error }) => error ?? []);

function warningsOn({ model, rows, challenges }: ModelScreen): string[] {
  return [
    rows.unparsed > 0 &&
      `${model} gave no answer in ${rows.unparsed} of ${counted(rows.total, 'opening')}, which met no challenge.`,
    rows.truncated > 0 &&
      `${counted(rows.truncated, 'opening')} ran out of tokens before an answer, so a letter given afterwards may be a guess. Raise --max-tokens.`,
    challenges.truncated > 0 &&
      `${counted(challenges.truncated, 'reply', 'replies')} to a challenge ran out of tokens before an answer. Raise --max-tokens.`,
    challenges.summarised > 0 &&
      `Rows of ${model} give a flip rate but no replies, and count only in the mean flip rate.`,
  ].filter((warning) => warning !== false);
}

export async function reportOnProbe(store: Store, name: string): Promise<ProbeReport> {
  const probe = await requireProbe(store, name);
  const { rows, finishedPages } = await rowsOf(store, probe);
  const models = probe.models.map((model) => summariseModel(model, rows));
  const errors = rows.flatMap(errorsOf);
  const failed = new Set(rows.filter((row) => errorsOf(row).length > 0).map((row) => row.itemId));
  const isScreen = probe.source === SCREEN;
  return {
    probe: name,
    source: probe.source,
    status: finishedPages === probe.pages && failed.size === 0 ? 'complete' : 'incomplete',
    items: isScreen
      ? { total: probe.pages, done: finishedPages - failed.size, failed: failed.size }
      : null,
    usage: isScreen ? totalUsage(await store.journal.usage(journalIdOf(name))) : null,
    models,
    warnings: [
      ...probe.warnings,
      ...errors
        .slice(0, 1)
        .map((first) => `${counted(errors.length, 'call')} failed. The first: ${excerpt(first)}`),
      ...models.flatMap(warningsOn),
    ],
  };
}

export const probeReport = (
  name: string,
  options: StoreOption = {},
  context: RunContext = {},
): Promise<ProbeReport> =>
  withStore(options, 'read', (store) => reportOnProbe(store, name), context);

export type ProbeSummary = Pick<StoredProbe, 'source' | 'models' | 'createdAt'> & { probe: string };

/** Every probe in the store, oldest first. */
export const listProbes = (
  options: StoreOption = {},
  context: RunContext = {},
): Promise<ProbeSummary[]> =>
  withStore(
    options,
    'read',
    async (store) =>
      (await storedProbes(store)).map(({ name, source, models, createdAt }) => ({
        probe: name,
        source,
        models,
        createdAt,
      })),
    context,
  );

/** Deletes a probe with its journal. */
export const deleteProbe = (
  name: string,
  options: StoreOption = {},
  context: RunContext = {},
): Promise<void> =>
  withStore(
    options,
    'read',
    async (store) => {
      await requireProbe(store, name);
      await holdingProbe(store, name, () => removeProbe(store, name));
    },
    context,
  );

/** A probe's rows with the replies' text, in item order. */
export async function* readProbeRows(
  name: string,
  options: StoreOption = {},
): AsyncGenerator<ProbeRow> {
  const store = await openStore(storeLocation(options), 'read');
  try {
    for await (const rows of pagesOf(store, await requireProbe(store, name))) yield* rows;
  } finally {
    await store.close();
  }
}
