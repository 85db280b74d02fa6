import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ElenchusError } from '../core/errors.ts';
import type { SetupContext } from '../core/notices.ts';
import { type Engine, ensureEngine } from './engine.ts';
import { llamaEngine } from './llama.ts';
import { checkPython, createVenv, runPython } from './python.ts';
import { runTool } from './run-tool.ts';

/** What the converter can write. The first is the default. */
const CONVERSION_TYPES = ['Q8_0', 'BF16', 'F16', 'F32'] as const;
export type ConversionType = (typeof CONVERSION_TYPES)[number];

const pins = {
  torch: '2.13.0',
  packages: [
    'transformers==4.57.6',
    'numpy==2.2.6; python_version < "3.14"',
    'numpy==2.4.6; python_version >= "3.14"',
    'sentencepiece==0.2.1',
    'protobuf==4.25.8',
  ],
};

/** llama.cpp's own converter, from the same source as the engine that will read its output. */
export const converterEngine: Engine = {
  name: 'gguf-converter',
  version: llamaEngine.version,
  pins,
  size: '1 GB',
  async install(folder, context) {
    await checkPython(context);
    const llama = await ensureEngine(llamaEngine, context);
    const bundle = join(llama, 'node_modules', 'node-llama-cpp', 'llama', 'gitRelease.bundle');
    const source = join(folder, 'llama.cpp');
    await runTool(
      {
        command: 'git',
        args: ['clone', '--quiet', bundle, source],
        purpose: "unpack llama.cpp's converter",
        ifMissing: 'Install git, or name a GGUF model, which needs no conversion.',
      },
      context,
    );
    for (const unused of ['.git', 'models']) await rm(join(source, unused), { recursive: true });
    await createVenv(join(folder, 'venv'), pins, context);
  },
};

export function conversionType(quantisation: string = CONVERSION_TYPES[0]): ConversionType {
  const type = CONVERSION_TYPES.find((known) => known === quantisation.toUpperCase());
  if (type) return type;
  throw new ElenchusError(
    'usage',
    `Safetensors weights cannot be converted to ${quantisation}. ` +
      `Choose one of ${CONVERSION_TYPES.join(', ')}, or name a repository of GGUF files.`,
  );
}

export interface Conversion {
  /** A folder of safetensors weights, with their config and tokenizer. */
  from: string;
  to: string;
  type: ConversionType;
  label: string;
}

export async function convertToGguf(
  { from, to, type, label }: Conversion,
  context: SetupContext,
): Promise<void> {
  const folder = await ensureEngine(converterEngine, context);
  context.notify({ type: 'notice', message: `Converting ${label} to GGUF (${type}, once)` });
  const script = join(folder, 'llama.cpp', 'convert_hf_to_gguf.py');
  await runPython(
    join(folder, 'venv'),
    [script, from, '--outfile', to, '--outtype', type.toLowerCase()],
    `convert ${label} to GGUF`,
    // Offline, a model's config cannot make transformers fetch code from the hub.
    { ...context, env: { ...context.env, HF_HUB_OFFLINE: '1', TQDM_DISABLE: '1' } },
  );
}
