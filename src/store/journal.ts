import type { CallResult, Purpose } from '../core/calls.ts';
import { firstInsert } from './first-insert.ts';
import type { Database, Tables } from './schema.ts';

export interface JournalEntry {
  /** The stage, round, seat, purpose and attempt, as one text. */
  key: string;
  requestHash: string;
  model: string;
  purpose: Purpose;
  result: CallResult;
  /** In USD; null when the model's price is unknown. */
  cost: number | null;
}

export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** In USD; null when any model's price is unknown. */
  cost: number | null;
}

export interface ModelUsage extends Usage {
  model: string;
  purpose: Purpose;
  /** Calls whose token counts are estimates, because the endpoint gave none. */
  estimatedCalls: number;
  /** What the dearest of these calls cost. */
  largestCost: number | null;
}

/** The model name under which people's turns are journalled. They are not counted as calls. */
export const HUMAN = 'human';

/** Work that is no run is journalled under this name. */
export const jobJournalName = (job: string): string => `job:${job}`;

export const totalUsage = (parts: Usage[]): Usage =>
  parts.reduce<Usage>(
    (sum, part) => ({
      calls: sum.calls + part.calls,
      inputTokens: sum.inputTokens + part.inputTokens,
      outputTokens: sum.outputTokens + part.outputTokens,
      cost: sum.cost === null || part.cost === null ? null : sum.cost + part.cost,
    }),
    { calls: 0, inputTokens: 0, outputTokens: 0, cost: 0 },
  );

/** Every reply, and every call that ran out of retries, written down before it is used. */
export class Journal {
  private readonly db: Database;
  private readonly insert: (row: Tables['calls']) => Promise<boolean>;

  constructor(db: Database) {
    this.db = db;
    this.insert = firstInsert(db, 'calls');
  }

  /** Gives the result that stands: the first recorded, if two workers made the same call. */
  async record(runId: string, position: number, entry: JournalEntry): Promise<CallResult> {
    const { result } = entry;
    const usage = result.status === 'failed' ? undefined : result.usage;
    const isFirst = await this.insert({
      run_id: runId,
      position,
      call_key: entry.key,
      request_hash: entry.requestHash,
      model: entry.model,
      purpose: entry.purpose,
      status: result.status,
      result: JSON.stringify(result),
      input_tokens: Math.round(usage?.inputTokens ?? 0),
      output_tokens: Math.round(usage?.outputTokens ?? 0),
      is_estimated: Number(usage?.estimated === true),
      cost: entry.cost,
    });
    if (isFirst) return result;
    const first = (await this.entriesOf(runId, position)).find(
      ({ key, requestHash }) => key === entry.key && requestHash === entry.requestHash,
    );
    return first?.result ?? result;
  }

  async entriesOf(
    runId: string,
    position: number,
  ): Promise<Array<Pick<JournalEntry, 'key' | 'requestHash' | 'result'>>> {
    const rows = await this.db
      .selectFrom('calls')
      .select(['call_key', 'request_hash', 'result'])
      .where('run_id', '=', runId)
      .where('position', '=', position)
      .execute();
    return rows.map((row) => ({
      key: row.call_key,
      requestHash: row.request_hash,
      result: JSON.parse(row.result),
    }));
  }

  /** How many entries a run has, failures included. */
  async size(runId: string): Promise<number> {
    const row = await this.db
      .selectFrom('calls')
      .select(({ fn }) => fn.countAll().as('size'))
      .where('run_id', '=', runId)
      .executeTakeFirstOrThrow();
    return Number(row.size);
  }

  /** The calls that got a reply, by model and purpose. */
  async usage(runId: string): Promise<ModelUsage[]> {
    const rows = await this.db
      .selectFrom('calls')
      .select(({ fn }) => [
        'model',
        'purpose',
        fn.countAll().as('calls'),
        fn.count('cost').as('priced'),
        fn.sum('cost').as('cost'),
        fn.max('cost').as('largest'),
        fn.sum('input_tokens').as('input'),
        fn.sum('output_tokens').as('output'),
        fn.sum('is_estimated').as('estimated'),
      ])
      .where('run_id', '=', runId)
      .where('status', '!=', 'failed')
      .where('model', '!=', HUMAN)
      .groupBy(['model', 'purpose'])
      .orderBy('model')
      .orderBy('purpose')
      .execute();
    return rows.map((row) => ({
      model: row.model,
      purpose: row.purpose as Purpose,
      calls: Number(row.calls),
      inputTokens: Number(row.input),
      outputTokens: Number(row.output),
      // Rounding hides the order in which the calls were added up.
      cost: Number(row.priced) < Number(row.calls) ? null : Number(Number(row.cost).toFixed(10)),
      estimatedCalls: Number(row.estimated),
      largestCost: row.largest,
    }));
  }
}
