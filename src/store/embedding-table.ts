import type { Embedder } from '../core/model.ts';
import { digest } from '../core/random.ts';
import type { Database } from './schema.ts';

type Naming = Pick<Embedder, 'identity' | 'name' | 'endpoint'>;

/** Earlier versions kept vectors by name. An alias or a folder does not tell whose those are. */
const formerKey = ({ name, endpoint }: Naming): string | null =>
  name.includes(':') && endpoint !== 'local' ? `${name} at ${endpoint}` : null;

/** Vectors by embedder and text, so that vectors of two embedders never meet. */
export class EmbeddingTable {
  private readonly db: Database;

  constructor(db: Database) {
    this.db = db;
  }

  /** Like `get`, and also finds the vectors that an earlier version paid for. */
  async find(embedder: Naming, text: string): Promise<Float32Array | null> {
    const former = formerKey(embedder);
    return (await this.get(embedder.identity, text)) ?? (former ? this.get(former, text) : null);
  }

  async get(embedder: string, text: string): Promise<Float32Array | null> {
    const row = await this.db
      .selectFrom('embeddings')
      .select('vector')
      .where('embedder', '=', embedder)
      .where('text_hash', '=', digest(text))
      .executeTakeFirst();
    // The copy gives the floats an aligned buffer of their own.
    return row ? new Float32Array(Uint8Array.from(Buffer.from(row.vector, 'base64')).buffer) : null;
  }

  async put(embedder: string, text: string, vector: Float32Array): Promise<void> {
    const bytes = Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength);
    await this.db
      .insertInto('embeddings')
      .values({ embedder, text_hash: digest(text), vector: bytes.toString('base64') })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
