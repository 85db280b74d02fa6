import { z } from 'zod';

/** The same number stands in worker/elenchus_worker/protocol.py. */
export const PROTOCOL_VERSION = 2;

export type ToWorker =
  | { type: 'request'; id: number; operation: string; params: object }
  | { type: 'answer'; id: number; answer: unknown }
  | { type: 'cancel'; id: number };

const id = z.int();
const message = z.string();
const fault = z.enum(['context', 'rejected', 'memory', 'fatal']);

const fromWorker = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready'), protocol: z.int() }),
  z.object({ type: z.literal('progress'), id, message }),
  z.object({ type: z.literal('event'), id, event: z.unknown() }),
  z.object({ type: z.literal('question'), id, question: z.unknown() }),
  z.object({ type: z.literal('result'), id, result: z.unknown() }),
  z.object({ type: z.literal('error'), id, fault, message }),
]);

export type FromWorker = z.infer<typeof fromWorker>;
export type WorkerFault = z.infer<typeof fault>;

/** Undefined for a line that is no message, such as one that Python printed as it started. */
export function readMessage(line: string): FromWorker | undefined {
  try {
    return fromWorker.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

export class WorkerError extends Error {
  override readonly name = 'WorkerError';
  readonly fault: WorkerFault;

  constructor(fault: WorkerFault, message: string) {
    super(message);
    this.fault = fault;
  }
}
