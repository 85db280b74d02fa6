import type { Generated, Kysely } from 'kysely';

/**
 * Any text from a user or a model is kept as JSON, which escapes the NUL characters and lone
 * surrogates that databases cut or refuse. Flags are 0 or 1.
 */
type Json = string;
type Flag = number;

export interface Tables {
  store_format: { id: number; version: number };
  runs: {
    id: string;
    name: string;
    created_at: string;
    definition: Json;
    warnings: Json;
    total: number;
    /** How many items, from the first, have had their lessons committed. */
    committed: number;
  };
  items: { run_id: string; position: number; item: Json };
  debates: {
    run_id: string;
    position: number;
    debate: Json;
    /** The lesson as later items of the run see it. A repair never changes it. */
    taught: Json;
    has_failed_calls: Flag;
    repairs: number;
    /** How often the row has been replaced. */
    revision: Generated<number>;
  };
  /** An outline holds only while its revision is its debate's. */
  outlines: { run_id: string; position: number; revision: number; outline: Json };
  corrections: {
    run_id: string;
    position: number;
    turn: number;
    label: string;
    note: Json;
    corrected_at: string;
  };
  calls: {
    run_id: string;
    position: number;
    call_key: Json;
    request_hash: string;
    model: string;
    purpose: string;
    status: string;
    result: Json;
    input_tokens: number;
    output_tokens: number;
    is_estimated: Flag;
    cost: number | null;
  };
  lessons: { id: string; memory: string; text: Json; enabled: Flag; taught_order: number };
  lesson_sources: { lesson_id: string; run: string; item_id: Json };
  embeddings: { embedder: string; text_hash: string; vector: string };
  documents: { kind: string; name: string; document: Json };
}

export type Database = Kysely<Tables>;
