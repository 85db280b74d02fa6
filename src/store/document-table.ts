import { sql } from 'kysely';
import { currentDebias, currentEndpoints, currentTraining } from '../core/former-names.ts';
import type { Database } from './schema.ts';

/** The kinds whose names have changed. That is mended on reading, so a read-only store gains too. */
const UPDATES = new Map([
  ['training', currentTraining],
  ['debias', currentDebias],
  ['endpoints', currentEndpoints],
]);

function parsed<T>(kind: string, text: string): T {
  const document = JSON.parse(text);
  return UPDATES.get(kind)?.(document) ?? document;
}

/** Small JSON records that need no table of their own, by kind and name. */
export class DocumentTable {
  private readonly db: Database;

  constructor(db: Database) {
    this.db = db;
  }

  async get<T>(kind: string, name: string): Promise<T | null> {
    const row = await this.db
      .selectFrom('documents')
      .select('document')
      .where('kind', '=', kind)
      .where('name', '=', name)
      .executeTakeFirst();
    return row ? parsed<T>(kind, row.document) : null;
  }

  /** Every document of a kind, in the order of their names. */
  async list<T>(kind: string): Promise<Array<{ name: string; document: T }>> {
    const rows = await this.db
      .selectFrom('documents')
      .select(['name', 'document'])
      .where('kind', '=', kind)
      .orderBy('name')
      .execute();
    return rows.map(({ name, document }) => ({ name, document: parsed<T>(kind, document) }));
  }

  async put(kind: string, name: string, value: unknown): Promise<void> {
    const document = JSON.stringify(value);
    await this.db
      .insertInto('documents')
      .values({ kind, name, document })
      .onConflict((conflict) => conflict.columns(['kind', 'name']).doUpdateSet({ document }))
      .execute();
  }

  async remove(kind: string, name: string): Promise<void> {
    const named = this.db.deleteFrom('documents').where('name', '=', name);
    await named.where('kind', '=', kind).execute();
  }

  /** Removes a document, and gives it. */
  async take<T>(kind: string, name: string): Promise<T | null> {
    const named = this.db.deleteFrom('documents').where('name', '=', name);
    const row = await named.where('kind', '=', kind).returning('document').executeTakeFirst();
    return row ? parsed<T>(kind, row.document) : null;
  }

  async removeByPrefix(kind: string, prefix: string): Promise<void> {
    await this.db
      .deleteFrom('documents')
      .where('kind', '=', kind)
      .where(sql`substr(name, 1, length(${prefix}))`, '=', prefix)
      .execute();
  }

  /** Removes the documents of every kind that have this name. */
  async removeNamed(name: string): Promise<void> {
    await this.db.deleteFrom('documents').where('name', '=', name).execute();
  }
}
