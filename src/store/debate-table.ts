import { setImmediate as breathe } from 'node:timers/promises';
import { type SelectQueryBuilder, sql } from 'kysely';
import { type Debate, hasFailedCalls } from '../core/records.ts';
import { OutlineTable } from './outline-table.ts';
import type { Database, Tables } from './schema.ts';

/** Where a finished debate stands, without its transcript. */
export interface DebateState {
  position: number;
  taught: string | null;
  hasFailedCalls: boolean;
  repairs: number;
}

const DEBATES_PER_PAGE = 100;

export class DebateTable {
  private readonly db: Database;
  protected readonly outlines: OutlineTable;
  protected readonly given = new WeakMap<Debate, number>();

  constructor(db: Database) {
    this.db = db;
    this.outlines = new OutlineTable(db);
  }

  /** Keeps the first, if two workers debated the item. */
  async add(runId: string, position: number, debate: Debate): Promise<void> {
    const { numInsertedOrUpdatedRows: isFirst } = await this.db
      .insertInto('debates')
      .values({
        run_id: runId,
        position,
        debate: JSON.stringify(debate),
        taught: JSON.stringify(debate.lesson),
        has_failed_calls: Number(hasFailedCalls(debate)),
        repairs: 0,
      })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirstOrThrow();
    if (isFirst) await this.outlines.put(runId, { position, revision: 0, debate });
  }

  async replace(runId: string, position: number, debate: Debate, repairs: number): Promise<void> {
    const row = await this.db
      .updateTable('debates')
      .set((eb) => ({
        debate: JSON.stringify(debate),
        has_failed_calls: Number(hasFailedCalls(debate)),
        repairs,
        revision: eb('revision', '+', 1),
      }))
      .where('run_id', '=', runId)
      .where('position', '=', position)
      .returning('revision')
      .executeTakeFirst();
    if (row) await this.outlines.put(runId, { position, revision: row.revision, debate });
  }

  async get(runId: string, position: number): Promise<Debate | null> {
    const row = await this.ofRun(runId)
      .select('debate')
      .where('position', '=', position)
      .executeTakeFirst();
    return row ? JSON.parse(row.debate) : null;
  }

  async states(runId: string): Promise<DebateState[]> {
    const rows = await this.ofRun(runId)
      .select(['position', 'taught', 'has_failed_calls', 'repairs'])
      .orderBy('position')
      .execute();
    return rows.map((row) => ({
      position: row.position,
      taught: JSON.parse(row.taught),
      hasFailedCalls: row.has_failed_calls === 1,
      repairs: row.repairs,
    }));
  }

  async counts(runId: string): Promise<{ finished: number; withFailedCalls: number }> {
    const row = await this.ofRun(runId)
      .select(({ fn }) => [fn.countAll().as('finished'), fn.sum('has_failed_calls').as('failed')])
      .executeTakeFirstOrThrow();
    return { finished: Number(row.finished), withFailedCalls: Number(row.failed) };
  }

  /** Changes whenever a debate of the run is added or replaced. */
  async stamp(runId: string): Promise<string> {
    const row = await this.ofRun(runId)
      .select(({ fn }) => [fn.countAll().as('finished'), fn.sum('revision').as('revisions')])
      .executeTakeFirstOrThrow();
    return `${row.finished}.${row.revisions ?? 0}`;
  }

  /** Those of the finished debates, in order. One row comes back, which is far quicker than many. */
  async positions(runId: string): Promise<number[]> {
    const { list } = await this.ofRun(runId)
      .select(sql<string | null>`string_agg(cast(position as text), ',')`.as('list'))
      .executeTakeFirstOrThrow();
    return (list?.split(',') ?? []).map(Number).sort((a, b) => a - b);
  }

  /** The finished debates in item order, and how often each has been replaced. */
  revisions(runId: string): Promise<Array<{ position: number; revision: number }>> {
    return this.ofRun(runId).select(['position', 'revision']).orderBy('position').execute();
  }

  /** A run's finished debates in item order, a page at a time, so that memory stays bounded. */
  async *all(runId: string): AsyncGenerator<Debate> {
    for (let after = -1; ; ) {
      const page = await this.ofRun(runId)
        .select(['position', 'debate'])
        .where('position', '>', after)
        .orderBy('position')
        .limit(DEBATES_PER_PAGE)
        .execute();
      if (page.length === 0) return;
      for (const row of page) {
        after = row.position;
        const debate = JSON.parse(row.debate);
        this.given.set(debate, row.position);
        yield debate;
      }
      // A server can answer others between pages.
      await breathe();
    }
  }

  /** The position of a debate that `all` gave. */
  positionOf(debate: Debate): number {
    return this.given.get(debate) as number;
  }

  private ofRun(runId: string): SelectQueryBuilder<Tables, 'debates', object> {
    return this.db.selectFrom('debates').where('run_id', '=', runId);
  }
}

/** Gives outlines where a whole run is read. */
export class OutlinedDebateTable extends DebateTable {
  override async *all(runId: string): AsyncGenerator<Debate> {
    for await (const { debate, position } of this.outlines.all(runId)) {
      this.given.set(debate, position);
      yield debate;
    }
  }
}
