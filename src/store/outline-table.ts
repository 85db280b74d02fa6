import { setImmediate as breathe } from 'node:timers/promises';
import type { Debate } from '../core/records.ts';
import { outlineText, readOutline } from './outline.ts';
import type { Database } from './schema.ts';

export interface PlacedDebate {
  position: number;
  /** How often the debate has been replaced. */
  revision: number;
  debate: Debate;
}

const OUTLINES_PER_PAGE = 100;
const OUTLINES_PER_BREATH = 20;

/** Outlines of debates. One that is missing or older than its debate is made again when read. */
export class OutlineTable {
  private readonly db: Database;

  constructor(db: Database) {
    this.db = db;
  }

  async put(runId: string, { position, revision, debate }: PlacedDebate): Promise<string> {
    const outline = outlineText(debate);
    await this.db
      .insertInto('outlines')
      .values({ run_id: runId, position, revision, outline })
      .onConflict((conflict) =>
        conflict.columns(['run_id', 'position']).doUpdateSet({ revision, outline }),
      )
      .execute();
    return outline;
  }

  /** In item order, from a position on. Now and then it lets a server answer others. */
  async *all(runId: string, from = 0): AsyncGenerator<PlacedDebate> {
    for (let next = from, read = 0; ; ) {
      const page = await this.db
        .selectFrom('debates')
        .leftJoin('outlines', (join) =>
          join
            .onRef('outlines.run_id', '=', 'debates.run_id')
            .onRef('outlines.position', '=', 'debates.position')
            .onRef('outlines.revision', '=', 'debates.revision'),
        )
        .select(['debates.position', 'debates.revision', 'outline'])
        .where('debates.run_id', '=', runId)
        .where('debates.position', '>=', next)
        .orderBy('debates.position')
        .limit(OUTLINES_PER_PAGE)
        .execute();
      for (const { position, revision, outline } of page) {
        next = position + 1;
        if (++read % OUTLINES_PER_BREATH === 0) await breathe();
        const text = outline ?? (await this.make(runId, position));
        if (text !== null) yield { position, revision, debate: readOutline(text) };
      }
      if (page.length < OUTLINES_PER_PAGE) return;
    }
  }

  /** Null if the run has just been deleted. */
  private async make(runId: string, position: number): Promise<string | null> {
    const row = await this.db
      .selectFrom('debates')
      .select(['debate', 'revision'])
      .where('run_id', '=', runId)
      .where('position', '=', position)
      .executeTakeFirst();
    if (!row) return null;
    const debate: Debate = JSON.parse(row.debate);
    // Reading must work on a full disk too.
    return this.put(runId, { position, revision: row.revision, debate }).catch(() =>
      outlineText(debate),
    );
  }
}
