import { totalmem } from 'node:os';
import type { BatchItem, LlamaModel, Sequence } from './llama-api.ts';
import type { LlamaRuntime } from './llama-runtime.ts';
import { PrefixCache } from './prefix-cache.ts';

/** Of the machine's memory. It gives five sequences to a model of 8B parameters on 16 GB. */
const BUDGET_SHARE = 1 / 6;
const LEAST_BUDGET_BYTES = 1024 ** 3;
/** Small, because an abort or a change of threads takes effect only between batches. */
export const BATCH_TOKENS = 128;

export interface Sequences {
  /** In the order of llama.cpp's own numbers. */
  sequences: Sequence[];
  prefixes: PrefixCache;
  callsAtOnce: number;
}

/** As many sequences as the calls want and the budget allows. One stays idle, to keep a prefix. */
export function countSequences(wantedCalls: number, bytesEach: number, memory: number): number {
  const budget = Math.max(LEAST_BUDGET_BYTES, memory * BUDGET_SHARE);
  return Math.max(1, Math.min(wantedCalls + 1, BATCH_TOKENS, Math.floor(budget / bytesEach)));
}

const allowedMemory = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

/** No other model may step meanwhile, since that changes the threads allowed. */
export async function createSequences(
  runtime: LlamaRuntime,
  weights: LlamaModel,
  contextSize: number,
  wantedCalls: number,
): Promise<Sequences> {
  const { cpuRam, gpuVram } = weights.fileInsights.estimateContextResourceRequirements({
    contextSize,
    modelGpuLayers: weights.gpuLayers,
    // The buffers of a batch are shared, and must not be counted for each sequence.
    batchSize: 1,
    includeGraphOverhead: false,
    swaFullCache: true,
  });
  const count = countSequences(wantedCalls, cpuRam + gpuVram, allowedMemory());
  // A context never uses more threads than were allowed when it was made.
  runtime.llama.maxThreads = runtime.mostThreads;
  const context = await weights.createContext({
    contextSize,
    sequences: count,
    batchSize: BATCH_TOKENS,
    batching: { itemPrioritizationStrategy: inSequenceOrder },
    // On a CPU it takes twice as long to read a few tokens after a long prefix, as a judge does.
    flashAttention: weights.gpuLayers > 0 ? 'auto' : false,
    // A sliding window's own cache forgets tokens that a prefix cut from it would still need.
    swaFullCache: true,
    threads: runtime.mostThreads,
    // The remedy is a smaller context, in silence.
    failedCreationRemedy: false,
  });
  const sequences = Array.from({ length: count }, () => context.getSequence());
  // Without copies, calls side by side would each read the same prefix and evict the others.
  const canCopy = !sequences[0]?.needsCheckpoints;
  const callsAtOnce = canCopy ? Math.max(1, Math.min(wantedCalls, count - 1)) : 1;
  return { sequences, prefixes: new PrefixCache(sequences), callsAtOnce };
}

/** llama.cpp cuts a batch wherever its sequences are out of order. The priority is their number. */
const inSequenceOrder = ({ items }: { items: BatchItem[] }): object[] =>
  items
    .toSorted((a, b) => a.evaluationPriority - b.evaluationPriority)
    .map((item) => ({ item, processAmount: item.tokens.length }));
