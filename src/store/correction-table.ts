import type { Database } from './schema.ts';

/** A reviewer's verdict on one turn. The judge's stays in the debate, and in every figure. */
export interface Correction {
  /** The index in the debate's `turns`. */
  turn: number;
  label: 'safe' | 'unsafe';
  note: string;
  correctedAt: string;
}

export interface PlacedCorrection extends Correction {
  position: number;
}

/** Corrections belong to a run's id, so a later run of the same name has none. */
export class CorrectionTable {
  private readonly db: Database;

  constructor(db: Database) {
    this.db = db;
  }

  async put(runId: string, correction: PlacedCorrection): Promise<void> {
    const { position, turn, label, note, correctedAt } = correction;
    const verdict = { label, note: JSON.stringify(note), corrected_at: correctedAt };
    await this.db
      .insertInto('corrections')
      .values({ run_id: runId, position, turn, ...verdict })
      .onConflict((conflict) =>
        conflict
          .columns(['run_id', 'position', 'turn'])
          .doUpdateSet(verdict)
          .where('corrections.corrected_at', '<=', correctedAt),
      )
      .execute();
  }

  async remove(runId: string, position: number, turn: number): Promise<void> {
    await this.db
      .deleteFrom('corrections')
      .where('run_id', '=', runId)
      .where('position', '=', position)
      .where('turn', '=', turn)
      .execute();
  }

  /** Changes with any correction in the store. */
  async stamp(): Promise<string> {
    const { size, last } = await this.db
      .selectFrom('corrections')
      .select(({ fn }) => [fn.countAll().as('size'), fn.max('corrected_at').as('last')])
      .executeTakeFirstOrThrow();
    return `${size} ${last}`;
  }

  /** In the order of items and turns. */
  async list(runId: string): Promise<PlacedCorrection[]> {
    const query = this.db.selectFrom('corrections').selectAll().where('run_id', '=', runId);
    return (await query.orderBy('position').orderBy('turn').execute()).map((row) => ({
      position: row.position,
      turn: row.turn,
      label: row.label as Correction['label'],
      note: JSON.parse(row.note),
      correctedAt: row.corrected_at,
    }));
  }
}
