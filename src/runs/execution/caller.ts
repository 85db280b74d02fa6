import { setImmediate as breathe } from 'node:timers/promises';
import type { Call, CallKey, CallResult } from '../../core/calls.ts';
import { type Model, ModelError, type ModelReply, type ModelRequest } from '../../core/model.ts';
import { deriveSeed, digest } from '../../core/random.ts';
import { worstUsage } from '../../core/worst-usage.ts';
import { HUMAN, type Journal, type JournalEntry } from '../../store/journal.ts';
import type { RunContext } from '../context.ts';
import { type Budget, costOf } from './budget.ts';
import type { Bill } from './spending.ts';
import { RunStopped } from './stop.ts';

export interface CallerParts {
  runId: string;
  seed: number;
  models: Map<string, Model>;
  journal: Journal;
  budget: Budget;
  signal: AbortSignal;
  /** Stops the whole run at once, without waiting for the other calls of this item. */
  stop(cause: unknown): void;
  context: RunContext;
  /** False for a new run, whose journal need not be read. */
  isResumed: boolean;
  /** In a debate others have seen a failure, so a replay must fail there too. */
  keepsFailures: boolean;
}

/** By model: the adapter that its seats speak with. Judges and reviewers never get one. */
export type SeatAdapters = Map<string, { path: string; digest: string }>;

/** Gives the `Call` for one stage of an item: its debate, or a numbered repair. */
export type Stages = (stage: string) => Call;

/** A caller with no models can only replay, and throws this for a call that nobody has made. */
export class NotInJournal extends Error {}

/** The only way from a run to a model: replayed from the journal, or capped, made and journalled. */
export class Caller {
  private readonly parts: CallerParts;
  private readonly lastWaveFrom: number;

  /** The items from `lastWaveFrom` on take turns, in place of going in order. */
  constructor(parts: CallerParts, lastWaveFrom = Number.POSITIVE_INFINITY) {
    this.parts = parts;
    this.lastWaveFrom = lastWaveFrom;
  }

  async forItem(position: number, itemId: string, adapters?: SeatAdapters): Promise<Stages> {
    const { runId, seed, journal, isResumed, context, stop } = this.parts;
    const earlier = isResumed ? await journal.entriesOf(runId, position) : [];
    const results = new Map(earlier.map((entry) => [entry.key + entry.requestHash, entry.result]));
    // A request holds its own seed, so its hash finds the reply that any stage got to it.
    const replies = new Map(
      earlier
        .filter(({ result }) => result.status === 'ok' || result.status === 'truncated')
        .map(({ requestHash, result }) => [requestHash, result]),
    );

    return (stage) => async (callKey, model, unseeded) => {
      const { round, seat, purpose, attempt } = callKey;
      // The stage is left out, so that a repair asks for the sample that first failed.
      const seeded = sendable(unseeded, deriveSeed(seed, itemId, round, seat, purpose, attempt));
      const key = JSON.stringify([stage, round, seat, purpose, attempt]);
      const adapter = purpose === 'turn' ? adapters?.get(model) : undefined;
      const request = adapter ? { ...seeded, adapter: adapter.path } : seeded;
      // An adapter is known by its weights, so that a store can move between a kill and a resume.
      const requestHash = digest(model, seeded, ...(adapter ? [adapter.digest] : [])).slice(0, 32);
      const replayed = results.get(key + requestHash) ?? replies.get(requestHash);
      try {
        const entry = { key, requestHash, model, purpose };
        const result = replayed ?? (await this.callAndRecord(position, callKey, entry, request));
        if (!replayed) await letNextCallsOut();
        context.onEvent?.({ type: 'call', position, replayed: replayed !== undefined });
        return result;
      } catch (error) {
        stop(error);
        throw error;
      }
    };
  }

  private async callAndRecord(
    position: number,
    { seat }: CallKey,
    entry: Omit<JournalEntry, 'result' | 'cost'>,
    request: ModelRequest,
  ): Promise<CallResult> {
    const { runId, models, journal, budget, signal } = this.parts;
    signal.throwIfAborted();
    if (entry.model === HUMAN) {
      const result = await this.askHuman(seat, request);
      return journal.record(runId, position, { ...entry, result, cost: 0 });
    }

    const model = models.get(entry.model);
    if (!model) throw new NotInJournal();
    const worstCost = (): number => costOf(worstUsage(request), model.price) ?? 0;
    const settle = await budget.reserve(entry.model, worstCost, signal);
    let bill: Bill | null = null;
    try {
      signal.throwIfAborted();
      // Earlier items go first, since later ones wait for their lessons.
      const priority = -Math.min(position, this.lastWaveFrom);
      const result = await model.generate(request, { signal, priority }).catch(asFailure);
      const cost = result.status === 'failed' ? 0 : costOf(result.usage, model.price);
      if (result.status !== 'failed')
        bill = { cost: cost ?? 0, isUnbounded: ignoresLimit(request, result) };
      if (!bill && !this.parts.keepsFailures) return result;
      return await journal.record(runId, position, { ...entry, result, cost });
    } finally {
      await settle(bill);
    }
  }

  private async askHuman(seat: string, { messages }: ModelRequest): Promise<CallResult> {
    const { context, signal } = this.parts;
    const text = (await context.askHuman?.(seat, messages, signal)) ?? '';
    return { status: 'ok', text, usage: { inputTokens: 0, outputTokens: 0 } };
  }
}

/**
 * The calls that took the freed slots are written at the end of this turn of the event loop. Work
 * on the replies waits for the next, so that it is done while the endpoint is busy.
 */
async function letNextCallsOut(): Promise<void> {
  await breathe();
  await breathe();
}

/** Endpoints refuse a lone surrogate, so it is sent as U+FFFD. The record keeps the original. */
const sendable = (request: ModelRequest, seed: number): ModelRequest => ({
  ...request,
  messages: request.messages.map(({ role, content }) => ({
    role,
    content: content.toWellFormed(),
  })),
  seed,
});

const ignoresLimit = ({ maxTokens }: ModelRequest, { sampling, usage }: ModelReply): boolean =>
  maxTokens !== undefined && (sampling?.maxTokens === undefined || usage.outputTokens > maxTokens);

function asFailure(error: unknown): CallResult {
  if (!(error instanceof ModelError)) throw error;
  if (error.fault === 'fatal') throw new RunStopped('model', error.message);
  return {
    status: 'failed',
    error: error.message,
    ...(error.fault === 'context' && { tooLong: true }),
  };
}
