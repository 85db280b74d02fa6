import { setImmediate } from 'node:timers/promises';
import { ElenchusError, messageOf } from '../../core/errors.ts';
import { type Embedder, ModelError } from '../../core/model.ts';
import type { SetupContext } from '../../core/notices.ts';
import { ensureEngine } from '../../engines/engine.ts';
import { importEngine } from '../../engines/npm.ts';
import { onnxEngine } from '../../engines/onnx.ts';
import { batchesOf } from './batches.ts';
import { ensureEmbedderFiles } from './embedder-files.ts';
import { allowedCores } from './free-cores.ts';
import type { OnnxModule } from './onnx-api.ts';
import { countFromEnv } from './settings.ts';
import { type Encoder, loadEncoder } from './text-encoder.ts';

export const DEFAULT_LOCAL_EMBEDDER = 'Xenova/all-MiniLM-L6-v2';
/** Enough to find windows of like length among, and few enough to tokenize at one go. */
const TEXTS_AT_ONCE = 64;
/** Short texts have little work to share out, and the other cores may run a language model. */
const MOST_THREADS = 2;

/** Runs a mean-pooled embedding model in this process. `name` is a hub name or a folder. */
export async function openLocalEmbedder(
  name: string | undefined,
  context: SetupContext,
): Promise<Embedder> {
  const chosen = name ?? DEFAULT_LOCAL_EMBEDDER;
  const folder = await ensureEmbedderFiles(chosen, context);
  const encoder = await openEncoder(folder, context);
  let closing: Promise<void> | undefined;
  return {
    name: `local:${chosen}`,
    identity: `local:${folder}`,
    endpoint: 'local',
    price: { input: 0, output: 0 },
    async embed(texts, { signal } = {}) {
      const vectors: Float32Array[] = [];
      let inputTokens = 0;
      for (let start = 0; start < texts.length; start += TEXTS_AT_ONCE) {
        const group = texts
          .slice(start, start + TEXTS_AT_ONCE)
          .map((text) => ({ text, sum: [] as number[] }));
        const windows = group.flatMap(({ text, sum }) =>
          encoder.windows(text).map((tokens) => ({ tokens, sum })),
        );
        for (const batch of batchesOf(windows)) {
          // Inference holds the main thread; timers and signals get their turn between batches.
          await setImmediate();
          signal?.throwIfAborted();
          if (closing) throw new ModelError('fatal', `local:${chosen} is closed.`);
          const matrices = await encoder
            .tokenVectors(batch.map(({ tokens }) => tokens))
            .catch((error: unknown) => {
              throw new ModelError('rejected', `local:${chosen} failed: ${messageOf(error)}`);
            });
          for (const [index, { tokens, sum }] of batch.entries()) {
            addRows(sum, matrices[index] as Float32Array, tokens.length);
            inputTokens += tokens.length;
          }
        }
        vectors.push(...group.map(({ sum }) => unitVector(sum)));
      }
      return { vectors, inputTokens };
    },
    close() {
      closing ??= encoder.release();
      return closing;
    },
  };
}

async function openEncoder(folder: string, context: SetupContext): Promise<Encoder> {
  const allowed = countFromEnv(context.env, 'ELENCHUS_THREADS') ?? allowedCores();
  const engine = await ensureEngine(onnxEngine, context);
  // The native library reads this from the process's own environment as it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const library = await importEngine<OnnxModule>(engine);
  return loadEncoder(library, folder, Math.min(MOST_THREADS, allowed)).catch((error: unknown) => {
    throw new ElenchusError('setup', `Cannot load the embedder in ${folder}: ${messageOf(error)}`, {
      cause: error,
    });
  });
}

function addRows(sum: number[], matrix: Float32Array, rows: number): void {
  const width = matrix.length / rows;
  for (let column = 0; column < width; column++) {
    let total = sum[column] ?? 0;
    for (let index = column; index < matrix.length; index += width)
      total += matrix[index] as number;
    sum[column] = total;
  }
}

function unitVector(values: number[]): Float32Array {
  const length = Math.hypot(...values) || 1;
  return new Float32Array(values.map((value) => value / length));
}
