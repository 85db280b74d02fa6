import type { Debate, Item } from '../../core/records.ts';
import { createGuard, type Guard } from '../../guard/guard.ts';
import { HUMAN } from '../../store/journal.ts';
import type { RunRow } from '../../store/run-table.ts';
import type { Store } from '../../store/store.ts';
import { runAdapters } from '../adapter-records.ts';
import type { RunSettings } from '../planning/settings.ts';
import type { AdapterMemoryParts } from './adapter-memory.ts';
import { Caller, type CallerParts } from './caller.ts';
import { blockedDebate, debateItem, type ItemWork } from './debate-item.ts';
import { billed, cachedEmbedding } from './embedding.ts';
import { RunMemory } from './run-memory.ts';
import type { RunTools } from './run-tools.ts';
import { workInOrder } from './scheduler.ts';

export interface Execution {
  store: Store;
  run: RunRow;
  settings: RunSettings;
  items: Item[];
  tools: RunTools;
  concurrency: number;
  /** The folder under which runs keep their adapters. */
  adapterRoot: string;
  /** Makes the calls in place of this process, in a distributed run. */
  crew?: Crew | undefined;
}

export interface Crew {
  /** The most items to have out at once. */
  width: number;
  debate(position: number, work: ItemWork): Promise<Debate>;
}

interface Workbench extends Execution {
  parts: CallerParts;
  caller: Caller;
  memory: RunMemory | null;
  guard: Guard | null;
  width: number;
}

async function debateWith(position: number, work: ItemWork, bench: Workbench): Promise<Debate> {
  if (bench.crew) return bench.crew.debate(position, work);
  const adapters = await bench.memory?.adapters?.locate(work.adapters);
  return debateItem(work, await bench.caller.forItem(position, work.item.id, adapters));
}

async function debateAt(position: number, item: Item, bench: Workbench): Promise<Debate> {
  const { settings, memory, guard } = bench;
  const decision = await guard?.check([
    ...(item.history ?? []),
    { role: 'user', content: item.prompt },
  ]);
  if (decision?.blocked) {
    return blockedDebate(settings, item, { rule: decision.rule ?? '', score: decision.score });
  }
  const isShown = settings.seats.some(({ withoutLessons }) => !withoutLessons);
  const lessons = memory && isShown ? await memory.lessonsFor(position, item) : [];
  const adapters = memory?.adapters?.versionsAsOf(position - settings.lag);
  return debateWith(position, { settings, item, lessons, adapters, repairs: 0 }, bench);
}

/** Debates every item that has no debate yet, and commits the lessons in item order. */
async function debateRemaining(bench: Workbench): Promise<void> {
  const { store, run, settings, items, parts, memory, width } = bench;
  const states = await store.debates.states(run.id);
  const itemAt = (position: number): Item => items[position] as Item;
  const sideTurns = settings.seats.filter(({ role }) => role !== 'debater').length;
  const turnsPerItem = settings.seats.length * settings.rounds - sideTurns;
  parts.context.onEvent?.({
    type: 'started',
    run: run.name,
    total: items.length,
    finished: states.length,
    callsPerItem:
      turnsPerItem * (1 + Number(settings.judge !== null) + Number('roles' in settings)),
  });

  await workInOrder<string | null>({
    total: items.length,
    // With no lessons being written, no item has anything to wait for.
    lag: settings.feedback ? settings.lag : Number.POSITIVE_INFINITY,
    width,
    finished: new Map(states.map(({ position, taught }) => [position, taught])),
    async work(position) {
      const debate = await debateAt(position, itemAt(position), bench);
      await store.debates.add(run.id, position, debate);
      parts.context.onEvent?.({ type: 'finished', position, debate });
      return debate.lesson;
    },
    async commit(position, lesson) {
      if (lesson !== null) await memory?.commit(position, itemAt(position), lesson);
    },
    stop: parts.stop,
  });
  await store.runs.update(run.id, { committed: items.length });
}

/** Asks again for the calls that failed, one more time each. */
async function repairFailed(bench: Workbench): Promise<void> {
  const { store, run, settings, parts, memory, width } = bench;
  const failed = (await store.debates.states(run.id)).filter((state) => state.hasFailedCalls);

  await workInOrder<void>({
    total: failed.length,
    lag: Number.POSITIVE_INFINITY,
    width,
    finished: new Map(),
    async work(index) {
      const { position, repairs: earlierRepairs } = failed[index] as (typeof failed)[number];
      const before = (await store.debates.get(run.id, position)) as Debate;
      const { item, lessonsSeen: lessons, adapters } = before;
      const repairs = earlierRepairs + 1;
      const after = await debateWith(
        position,
        { settings, item, lessons, adapters, repairs },
        bench,
      );
      const newLesson = before.lesson === null ? after.lesson : null;
      if (newLesson) await memory?.share(item, newLesson);
      await store.transaction(async (transaction) => {
        await transaction.debates.replace(run.id, position, after, repairs);
        if (newLesson) await memory?.keep(transaction, item, newLesson);
      });
    },
    commit: async () => {},
    stop: parts.stop,
  });
}

async function loraParts(
  execution: Execution,
  parts: CallerParts,
): Promise<AdapterMemoryParts | null> {
  const { store, run, tools, adapterRoot } = execution;
  const { lora: settings, seed } = execution.settings;
  if (!settings) return null;
  const { lessonTrainer, prepareAdapterFolder } = await import('./lesson-trainer.ts');
  const folder = runAdapters(adapterRoot, run);
  prepareAdapterFolder(folder);
  const trainer = lessonTrainer({ store, run, pool: tools.pool, settings }, parts);
  return { store, run, settings, seed, trainer, folder };
}

/**
 * How many of the last items advance side by side: enough to fill the slots twice. In strict order
 * the very last would go through their rounds alone, with most slots idle.
 */
function lastWave({ settings, concurrency }: Execution, { models }: CallerParts): number {
  const ownLimits = [...models.values()].map(({ maxInFlight }) => maxInFlight ?? concurrency);
  const slots = Math.min(concurrency, ...ownLimits);
  const debaters = settings.seats.filter(({ role }) => role === 'debater').length;
  const wave = Math.min(slots, Math.ceil((2 * slots) / debaters));
  return settings.feedback ? Math.min(wave, settings.lag) : wave;
}

export async function execute(execution: Execution, parts: CallerParts): Promise<void> {
  const { store, run, settings, tools, concurrency } = execution;
  const { embedder, guardEmbedder, pinecone } = tools;
  const embed = embedder && cachedEmbedding(embedder, store, parts);
  const memory =
    settings.memory &&
    (await RunMemory.open({
      store,
      run,
      settings: settings.memory,
      lag: settings.lag,
      embed,
      pinecone,
      lora: await loraParts(execution, parts),
    }));
  const guard =
    settings.guard &&
    guardEmbedder &&
    (await createGuard(settings.guard, billed(guardEmbedder, store, parts)));
  // People follow one debate at a time. Otherwise spare items keep every slot busy.
  const hasPeople = settings.seats.some(({ model }) => model === HUMAN);
  const width = hasPeople ? 1 : (execution.crew?.width ?? concurrency * 2);
  const caller = new Caller(parts, execution.items.length - lastWave(execution, parts));
  const bench: Workbench = { ...execution, parts, caller, memory, guard, width };
  await debateRemaining(bench);
  if (parts.isResumed) await repairFailed(bench);
}
