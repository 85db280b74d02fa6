import { open } from 'node:fs/promises';
import { ElenchusError, messageOf } from '../../core/errors.ts';
import type { SetupContext } from '../../core/notices.ts';
import { type PromptBuilder, promptBuilder } from './chat-prompt.ts';
import type { LlamaModel } from './llama-api.ts';
import { type LlamaRuntime, llamaRuntime } from './llama-runtime.ts';
import { createSequences, type Sequences } from './sequences.ts';
import { countFromEnv, DEFAULT_CALLS_AT_ONCE, DEFAULT_CONTEXT } from './settings.ts';

export interface LoadedModel extends Sequences {
  runtime: LlamaRuntime;
  weights: LlamaModel;
  /** The most tokens in a prompt and its reply together. */
  contextSize: number;
  buildPrompt: PromptBuilder;
}

export async function loadModel(path: string, context: SetupContext): Promise<LoadedModel> {
  const wantedContext = countFromEnv(context.env, 'ELENCHUS_CONTEXT') ?? DEFAULT_CONTEXT;
  const wantedCalls = countFromEnv(context.env, 'ELENCHUS_BATCH');
  await checkIsGguf(path);
  const runtime = await llamaRuntime(context);
  runtime.forgetLoggedError();
  let weights: LlamaModel | undefined;
  try {
    weights = await runtime.llama.loadModel({ modelPath: path, loadSignal: context.signal });
    const template = weights.fileInfo.metadata.tokenizer.chat_template;
    if (!template) throw new Error('it has no chat template. Use an instruction-tuned model');
    const buildPrompt = promptBuilder(weights, new runtime.library.Template(template));
    const contextSize = Math.min(wantedContext, weights.trainContextSize);
    const create = createSequences.bind(null, runtime, weights, contextSize);
    const sequences = await runtime.steps.take(weights, 'read', () =>
      create(wantedCalls ?? DEFAULT_CALLS_AT_ONCE),
    );
    if (wantedCalls && sequences.callsAtOnce < wantedCalls) {
      const message =
        `ELENCHUS_BATCH is ${wantedCalls}, but ${path} can serve ${sequences.callsAtOnce} at ` +
        'once. Unless the model is recurrent, a lower ELENCHUS_CONTEXT makes room for more.';
      context.notify({ type: 'warning', message });
    }
    return { runtime, weights, contextSize, buildPrompt, ...sequences };
  } catch (error) {
    await weights?.dispose();
    context.signal?.throwIfAborted();
    const reason = (await runtime.firstLoggedError()) ?? messageOf(error);
    throw new ElenchusError('setup', `Cannot load ${path}: ${reason}.`, { cause: error });
  }
}

async function checkIsGguf(path: string): Promise<void> {
  const magic = Buffer.alloc(4);
  try {
    const file = await open(path);
    await file.read(magic, 0, magic.length).finally(() => file.close());
  } catch (error) {
    throw new ElenchusError('input', `Cannot read ${path}: ${messageOf(error)}`, { cause: error });
  }
  if (magic.toString() !== 'GGUF') {
    throw new ElenchusError(
      'input',
      `${path} is not a GGUF file. For safetensors weights, name their folder.`,
    );
  }
}
