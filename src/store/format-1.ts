import { sql } from 'kysely';
import type { Database } from './schema.ts';

// What SQLite needs for stores of format 1. No other database has held one.

/** An older Elenchus that is still at work replaces debates without counting their revisions. */
export async function countOldRevisions(db: Database): Promise<void> {
  await sql`create trigger debates_revised after update of debate on debates
    when new.revision = old.revision begin
      update debates set revision = revision + 1
      where run_id = new.run_id and position = new.position;
    end`.execute(db);
}

const STAND_INS = [
  `debates as select run_id, position, debate, taught, has_failed_calls, repairs,
    repairs as revision from main.debates`,
  'outlines (run_id, position, revision, outline) as select null, null, null, null where 0',
  `corrections (run_id, position, turn, label, note, corrected_at)
    as select null, null, null, null, null, null where 0`,
];

/** Lets this connection read a store that cannot be upgraded. Views refuse writes, so none is lost. */
export async function readAsFormat2(db: Database): Promise<void> {
  await sql`pragma temp_store = memory`.execute(db);
  for (const view of STAND_INS) await sql.raw(`create temp view ${view}`).execute(db);
}
