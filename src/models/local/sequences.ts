import type { BatchItem, LlamaModel, Sequence } from './llama-api.ts';
import type { LlamaRuntime } from './llama-runtime.ts';
import { PrefixCache } from './prefix-cache.ts';

const BUDGET_BYTES = 1024 ** 3;
/** However few calls run at once, a debate has this many roles whose prefixes are worth keeping. */
const LEAST_WANTED = 4;
/** Small, because an abort or a change of threads takes effect only between batches. */
export const BATCH_TOKENS = 128;

export interface Sequences {
  /** In the order of llama.cpp's own numbers. */
  sequences: Sequence[];
  prefixes: PrefixCache;
  callsAtOnce: number;
}

/** As many sequences as the calls want and the budget allows. One stays idle, to keep a prefix. */
export function countSequences(wantedCalls: number, bytesEach: number): number {
  const wanted = Math.min(Math.max(wantedCalls + 1, LEAST_WANTED), BATCH_TOKENS);
  return Math.max(1, Math.min(wanted, Math.floor(BUDGET_BYTES / bytesEach)));
}

export async function createSequences(
  runtime: LlamaRuntime,
  weights: LlamaModel,
  contextSize: number,
  wantedCalls: number,
): Promise<Sequences> {
  const { cpuRam, gpuVram } = weights.fileInsights.estimateContextResourceRequirements({
    contextSize,
    modelGpuLayers: weights.gpuLayers,
    includeGraphOverhead: false,
  });
  const count = countSequences(wantedCalls, cpuRam + gpuVram);
  // A context never uses more threads than were allowed when it was made.
  runtime.llama.maxThreads = runtime.mostThreads;
  const context = await weights.createContext({
    contextSize,
    sequences: count,
    batchSize: BATCH_TOKENS,
    batching: { itemPrioritizationStrategy: inSequenceOrder },
    // On a CPU it takes twice as long to read a few tokens after a long prefix, as a judge does.
    flashAttention: weights.gpuLayers > 0 ? 'auto' : false,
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
