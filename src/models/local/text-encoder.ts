import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { EMBEDDER_FILES } from './embedder-files.ts';
import type { OnnxModule, Tokenizer } from './onnx-api.ts';

/** all-MiniLM-L6-v2's own limit. Its position table is longer than the texts that it learned from. */
const LONGEST_WINDOW = 256;
const OUTPUT = 'last_hidden_state';
const MASK = 'attention_mask';

export interface Encoder {
  /** The text's tokens, in windows that the model can read. */
  windows(text: string): number[][];
  /** For each window, the vectors of its tokens, end to end. */
  tokenVectors(windows: number[][]): Promise<Float32Array[]>;
  release(): Promise<void>;
}

export async function loadEncoder(
  { ort, Tokenizer }: OnnxModule,
  folder: string,
  threads: number,
): Promise<Encoder> {
  const readJson = async (file: string): Promise<{ model_max_length?: number }> =>
    JSON.parse(await readFile(join(folder, file), 'utf8'));
  const config = await readJson(EMBEDDER_FILES.tokenizerConfig);
  const tokenizer = new Tokenizer(await readJson(EMBEDDER_FILES.tokenizer), config);
  const size = Math.min(LONGEST_WINDOW, config.model_max_length ?? LONGEST_WINDOW);
  const session = await ort.InferenceSession.create(join(folder, EMBEDDER_FILES.weights), {
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    // Threads that spin while they wait are much slower on a busy machine.
    extra: { session: { intra_op: { allow_spinning: '0' } } },
    logSeverityLevel: 4,
  });
  if (!session.outputNames.includes(OUTPUT)) {
    await session.release();
    throw new Error(`it has no ${OUTPUT} output`);
  }

  async function runPadded(windows: number[][]): Promise<Float32Array[]> {
    const width = Math.max(...windows.map(({ length }) => length));
    const inputs = session.inputNames.map((name) => {
      const values = new BigInt64Array(windows.length * width);
      for (const [row, window] of windows.entries()) {
        if (name === 'input_ids') values.set(window.map(BigInt), row * width);
        if (name === MASK) values.fill(1n, row * width, row * width + window.length);
      }
      return [name, new ort.Tensor('int64', values, [windows.length, width])];
    });
    const outputs = await session.run(Object.fromEntries(inputs));
    const { data } = outputs[OUTPUT] as { data: Float32Array };
    const dimensions = data.length / (windows.length * width);
    return windows.map(({ length }, row) =>
      data.subarray(row * width * dimensions, (row * width + length) * dimensions),
    );
  }

  return {
    windows: windowSplitter(tokenizer, size),
    async tokenVectors(windows) {
      if (session.inputNames.includes(MASK)) return runPadded(windows);
      // A model with no mask would read the padding.
      return (await Promise.all(windows.map((window) => runPadded([window])))).flat();
    },
    release: () => session.release(),
  };
}

/** Cuts a text into even windows of at most `size` tokens, each inside the model's own markers. */
function windowSplitter(tokenizer: Tokenizer, size: number): (text: string) => number[][] {
  const bareTokens = (text: string): number[] =>
    tokenizer.encode(text, { add_special_tokens: false }).ids;
  const probe = bareTokens('a');
  const marked = tokenizer.encode('a', { add_special_tokens: true }).ids;
  const start = marked.indexOf(probe[0] as number);
  const opening = marked.slice(0, start);
  const closing = marked.slice(start + probe.length);

  return (text) => {
    const tokens = bareTokens(text);
    const count = Math.max(1, Math.ceil(tokens.length / (size - opening.length - closing.length)));
    const edge = (index: number): number => Math.round((index * tokens.length) / count);
    return Array.from({ length: count }, (_, index) => [
      ...opening,
      ...tokens.slice(edge(index), edge(index + 1)),
      ...closing,
    ]);
  };
}
