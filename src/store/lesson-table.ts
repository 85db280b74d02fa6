import { digest } from '../core/random.ts';
import type { Lesson, LessonSource } from '../core/records.ts';
import type { Database } from './schema.ts';

export interface StoredLesson extends Lesson {
  /** The name of the memory that holds it. */
  memory: string;
}

export interface Teaching {
  text: string;
  /** Lessons of one memory with the same identity are one lesson. */
  identity: string;
  sources: LessonSource[];
  enabled?: boolean;
}

/** Named memories of lessons, which outlive the runs that fill them. */
export class LessonTable {
  private readonly db: Database;

  constructor(db: Database) {
    this.db = db;
  }

  /** Adds a lesson, or adds sources to the one it repeats and makes that the newest. */
  async teach(memory: string, { text, identity, sources, enabled }: Teaching): Promise<string> {
    const id = digest(memory, identity).slice(0, 12);
    const nextOrder = this.db
      .selectFrom('lessons')
      .select((eb) => eb(eb.fn.coalesce(eb.fn.max('taught_order'), eb.lit(0)), '+', 1).as('next'))
      .where('memory', '=', memory);
    await this.db
      .insertInto('lessons')
      .values({
        id,
        memory,
        text: JSON.stringify(text),
        enabled: Number(enabled ?? true),
        taught_order: nextOrder,
      })
      .onConflict((conflict) =>
        conflict.column('id').doUpdateSet((eb) => ({
          taught_order: eb.ref('excluded.taught_order'),
          // Only a person enables a lesson again.
          enabled: enabled === false ? 0 : undefined,
        })),
      )
      .execute();
    for (const { run, itemId } of sources) {
      await this.db
        .insertInto('lesson_sources')
        .values({ lesson_id: id, run, item_id: JSON.stringify(itemId) })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    return id;
  }

  /** The lessons of one memory, or of all, from the least to the most recently taught. */
  list(memory?: string): Promise<StoredLesson[]> {
    return this.find({ memory });
  }

  /** The lessons that a debate taught or repeated. */
  taughtBy(source: LessonSource): Promise<StoredLesson[]> {
    return this.find({ source });
  }

  /** Gives a lesson other words, and its new id. Call it in a transaction. */
  async reword(
    lesson: StoredLesson,
    teaching: Pick<Teaching, 'text' | 'identity'>,
  ): Promise<string> {
    const { memory, sources, enabled } = lesson;
    const old = await this.db
      .deleteFrom('lessons')
      .where('id', '=', lesson.id)
      .returning('taught_order')
      .executeTakeFirst();
    await this.db.deleteFrom('lesson_sources').where('lesson_id', '=', lesson.id).execute();
    const id = await this.teach(memory, { ...teaching, sources, enabled });
    const change = { text: JSON.stringify(teaching.text), taught_order: old?.taught_order };
    await this.db.updateTable('lessons').set(change).where('id', '=', id).execute();
    return id;
  }

  private async find({ memory, source }: { memory?: string | undefined; source?: LessonSource }) {
    const taught = this.db
      .selectFrom('lesson_sources')
      .select('lesson_id')
      .where('run', '=', source?.run ?? '')
      .where('item_id', '=', JSON.stringify(source?.itemId ?? ''));
    const rows = await this.db
      .selectFrom('lessons')
      .leftJoin('lesson_sources', 'lesson_id', 'id')
      .select(['id', 'memory', 'text', 'enabled', 'run', 'item_id'])
      .$if(memory !== undefined, (query) => query.where('memory', '=', memory as string))
      .$if(source !== undefined, (query) => query.where('id', 'in', taught))
      .orderBy('memory')
      .orderBy('taught_order')
      .orderBy('run')
      .orderBy('item_id')
      .execute();
    const lessons = new Map<string, StoredLesson>();
    for (const { id, run, item_id: itemId, ...row } of rows) {
      const lesson: StoredLesson = lessons.get(id) ?? {
        id,
        memory: row.memory,
        text: JSON.parse(row.text),
        enabled: row.enabled === 1,
        sources: [],
      };
      if (run !== null && itemId !== null) lesson.sources.push({ run, itemId: JSON.parse(itemId) });
      lessons.set(id, lesson);
    }
    return [...lessons.values()];
  }

  /** Changes when a lesson is taught, removed or switched, or reworded to another length. */
  async stamp(): Promise<string> {
    const sums = await this.db
      .selectFrom('lessons')
      .select(({ fn }) => [
        fn.sum('taught_order').as('taught'),
        fn.sum('enabled').as('enabled'),
        fn.sum(fn('length', ['text'])).as('characters'),
      ])
      .executeTakeFirstOrThrow();
    return Object.values(sums).join(' ');
  }

  async memories(): Promise<string[]> {
    const query = this.db.selectFrom('lessons').select('memory').distinct().orderBy('memory');
    return (await query.execute()).map(({ memory }) => memory);
  }

  async setEnabled(id: string, enabled: boolean): Promise<void> {
    const change = { enabled: Number(enabled) };
    await this.db.updateTable('lessons').set(change).where('id', '=', id).execute();
  }

  async removeMemory(memory: string): Promise<void> {
    const ids = this.db.selectFrom('lessons').select('id').where('memory', '=', memory);
    await this.db.deleteFrom('lesson_sources').where('lesson_id', 'in', ids).execute();
    await this.db.deleteFrom('lessons').where('memory', '=', memory).execute();
  }
}
