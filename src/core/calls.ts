import type { ModelReply, ModelRequest } from './model.ts';

export type Purpose =
  | 'turn'
  | 'judge'
  | 'judge-again'
  | 'feedback'
  | 'embed'
  | 'refusal'
  | 'probe'
  | 'rule'
  | 'topics'
  | 'referee'
  | 'rating';

/** Names one call among those of an item. */
export interface CallKey {
  round: number;
  seat: string;
  purpose: Purpose;
  attempt: number;
}

export interface CallFailure {
  status: 'failed';
  error: string;
  /** The prompt did not fit the model's context. */
  tooLong?: true;
}

export type CallResult = ModelReply | CallFailure;

/**
 * How debates and judges reach a model. A failed call is a value; it throws only when the whole
 * run has to stop.
 */
export type Call = (key: CallKey, model: string, request: ModelRequest) => Promise<CallResult>;

export interface FittedCall {
  key: Omit<CallKey, 'attempt'>;
  model: string;
  /** How many pieces of history can be left out. */
  droppable: number;
  request(dropped: number): ModelRequest;
}

/** Calls a model, leaving out the oldest history piece by piece until the prompt fits. */
export async function callWithinContext(
  call: Call,
  { key, model, droppable, request }: FittedCall,
): Promise<{ result: CallResult; dropped: number }> {
  for (let dropped = 0; ; dropped++) {
    const result = await call({ ...key, attempt: dropped }, model, request(dropped));
    const isTooLong = result.status === 'failed' && result.tooLong;
    if (!isTooLong || dropped >= droppable) return { result, dropped };
  }
}
