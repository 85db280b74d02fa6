import { ElenchusError } from '../../core/errors.ts';
import type { Item, Lesson } from '../../core/records.ts';
import { didYouMean } from '../../core/suggest.ts';
import { BEFORE_FIRST_ITEM, LessonBook } from '../../memory/lesson-book.ts';
import { normalisedLesson } from '../../memory/lesson-text.ts';
import type { Teaching } from '../../store/lesson-table.ts';
import type { RunRow } from '../../store/run-table.ts';
import type { Store } from '../../store/store.ts';
import type { MemorySettings, RunSettings } from '../planning/settings.ts';
import { AdapterMemory, type AdapterMemoryParts } from './adapter-memory.ts';
import type { Embed } from './embedding.ts';
import type { PineconeMemory } from './pinecone.ts';

export type StartingLesson = Pick<Lesson, 'text' | 'enabled'>;

const SNAPSHOT = 'starting-lessons';

/** The memory of a run that names none. */
export const ownMemoryName = (run: string): string => `run:${run}`;

export const teachingOf = (text: string, sources: Lesson['sources']): Teaching => ({
  text,
  identity: normalisedLesson(text) || text,
  sources,
});

/** The lessons that a new run would start with: its named memory's, then those of its items. */
export async function startingLessons(
  store: Store,
  { settings: { memory, feedback }, items }: { settings: RunSettings; items: Item[] },
  pinecone: PineconeMemory | null,
): Promise<StartingLesson[]> {
  if (!memory) return [];
  const kept = memory.name === null ? [] : await store.lessons.list(memory.name);
  const shared = (await pinecone?.load()) ?? [];
  if (memory.name !== null && kept.length + shared.length === 0 && !feedback) {
    const hint = didYouMean(memory.name, await store.lessons.memories());
    throw new ElenchusError(
      'usage',
      `The memory "${memory.name}" holds no lessons, and this run writes none.${hint}`,
    );
  }
  return [
    ...kept.map(({ text, enabled }) => ({ text, enabled })),
    ...shared.map((text) => ({ text, enabled: true })),
    ...items.flatMap(({ seedLessons = [] }) =>
      seedLessons.map((text) => ({ text, enabled: true })),
    ),
  ];
}

/** A run keeps its starting lessons, so that later changes to the memory cannot alter it. */
export const saveSnapshot = (store: Store, run: RunRow, lessons: StartingLesson[]): Promise<void> =>
  store.documents.put(SNAPSHOT, run.id, lessons);

export interface RunMemoryParts {
  store: Store;
  run: RunRow;
  settings: MemorySettings;
  lag: number;
  /** Null for a list memory. */
  embed: Embed | null;
  pinecone: PineconeMemory | null;
  /** Null unless lessons go into weights. */
  lora: AdapterMemoryParts | null;
}

/** Joins a run's lesson book to the store and the embedder. */
export class RunMemory {
  adapters: AdapterMemory | null = null;
  private readonly parts: RunMemoryParts;
  private readonly book: LessonBook;

  private constructor(parts: RunMemoryParts) {
    this.parts = parts;
    this.book = new LessonBook(parts.settings.budget);
  }

  static async open(parts: RunMemoryParts): Promise<RunMemory> {
    const memory = new RunMemory(parts);
    const snapshot = await parts.store.documents.get<StartingLesson[]>(SNAPSHOT, parts.run.id);
    for (const lesson of snapshot ?? []) {
      const vector = await parts.embed?.(lesson.text);
      memory.book.learn({ ...lesson, vector, position: BEFORE_FIRST_ITEM });
    }
    memory.adapters = parts.lora && (await AdapterMemory.open(parts.lora, memory.book.all()));
    return memory;
  }

  async lessonsFor(position: number, item: Item): Promise<string[]> {
    const { lag, embed } = this.parts;
    const asOf = position - lag;
    if (!embed || !this.book.hasAny(asOf)) return this.book.latest(asOf);
    const said = (item.history ?? []).filter(({ role }) => role === 'user');
    const query = [...said.map(({ content }) => content), item.prompt].join('\n');
    return this.book.nearest(asOf, await embed(query));
  }

  /** Learns an item's lesson. Call it in item order; one that an earlier process stored is only relearned. */
  async commit(position: number, item: Item, lesson: string): Promise<void> {
    const { store, run, embed } = this.parts;
    const kept = this.book.learn({ text: lesson, position, vector: await embed?.(lesson) });
    // Training comes first, so that a run with an adapter still to train is not complete.
    if (this.book.isEnabled(kept)) await this.adapters?.learn(kept, position);
    if (position < run.committed) return;
    await this.share(item, kept);
    await store.transaction(async (transaction) => {
      await transaction.runs.update(run.id, { committed: position + 1 });
      await this.keep(transaction, item, kept);
    });
  }

  /** Sends a lesson to Pinecone, if the memory lives there. Do it before `keep`: it is safe to repeat. */
  async share(item: Item, text: string): Promise<void> {
    const { run, embed, pinecone } = this.parts;
    if (!pinecone || !embed) return;
    await pinecone.save({
      text,
      vector: await embed(text),
      sources: [{ run: run.name, itemId: item.id }],
    });
  }

  /** Stores a lesson for later runs, without showing it to any item of this one. */
  async keep(store: Store, item: Item, lesson: string): Promise<void> {
    const { run, settings } = this.parts;
    const teaching = teachingOf(lesson, [{ run: run.name, itemId: item.id }]);
    await store.lessons.teach(settings.name ?? ownMemoryName(run.name), teaching);
  }
}
