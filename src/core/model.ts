import type { Message } from './records.ts';

export interface Sampling {
  maxTokens?: number;
  temperature?: number;
  topP?: number;
  seed?: number;
}

export interface ModelRequest extends Sampling {
  messages: Message[];
  /** A JSON Schema for the reply. A model that cannot enforce it answers in free text. */
  schema?: Record<string, unknown>;
  /** For a `huggingface:` model: the folder of an adapter to answer with, in place of its own. */
  adapter?: string;
}

export interface CallOptions {
  signal?: AbortSignal;
  /** Among waiting calls, the highest goes first. */
  priority?: number;
  /** A callee says here when the call starts and stops waiting for others, which is not timed. */
  onWait?(isWaiting: boolean): void;
}

export interface TokenUsage {
  inputTokens: number;
  outputTokens: number;
  /** The endpoint gave no counts, so these come from the length of the text. */
  estimated?: true;
}

export interface ModelReply {
  status: 'ok' | 'truncated' | 'blocked';
  /** The visible text, without reasoning. */
  text: string;
  reasoning?: string;
  usage: TokenUsage;
  /** The settings really sent, after dropping any that the endpoint refused. */
  sampling?: Sampling;
}

/** USD per million tokens. */
export interface Price {
  input: number;
  output: number;
}

/** What is known of a model or embedder before it is called. */
export interface Callee {
  /** The spec or alias. It is stored and printed, so it never holds a key. */
  name: string;
  /** Where it answers. Callees with the same value share limits by default. It never holds a key. */
  endpoint: string;
  /** Null when unknown, which is not the same as free. */
  price: Price | null;
  /** The most calls it can serve at once, if it has a limit of its own. */
  maxInFlight?: number;
}

export interface Model extends Callee {
  /** A reply limit set for this model, which replaces the role's default. */
  maxTokens?: number;
  /** Makes one attempt. Throws a `ModelError` when there is no reply. */
  generate(request: ModelRequest, options?: CallOptions): Promise<ModelReply>;
  close?(): Promise<void>;
}

export interface Embeddings {
  /** One vector of unit length for each text. */
  vectors: Float32Array[];
  inputTokens: number;
}

export interface Embedder extends Callee {
  /** Equal only where vectors can be compared, which an alias or a relative path does not tell. */
  identity: string;
  embed(texts: string[], options?: CallOptions): Promise<Embeddings>;
  close?(): Promise<void>;
}

/**
 * - `transient`: the same call may work later.
 * - `context`: the prompt is too long for the model.
 * - `rejected`: this call cannot work, but others may.
 * - `fatal`: no call can work until a person acts (a bad key, an unknown model, no quota).
 */
export type ModelFault = 'transient' | 'context' | 'rejected' | 'fatal';

export class ModelError extends Error {
  override readonly name = 'ModelError';
  readonly fault: ModelFault;
  /** How long the endpoint asked its callers to wait. */
  readonly retryAfterMs: number | undefined;

  constructor(fault: ModelFault, message: string, retryAfterMs?: number) {
    super(message);
    this.fault = fault;
    this.retryAfterMs = retryAfterMs;
  }
}

/** The endpoint turned a call away because it gets too many: an HTTP 429. */
export class RateLimitError extends ModelError {
  constructor(message: string, retryAfterMs?: number) {
    super('transient', message, retryAfterMs);
  }
}

/** Whether the endpoint asked for fewer calls, by its status or by naming a wait. */
export const asksToSlowDown = (error: ModelError): boolean =>
  error instanceof RateLimitError ||
  (error.fault === 'transient' && error.retryAfterMs !== undefined);
