import { randomInt } from 'node:crypto';
import { messageOf } from '../../core/errors.ts';
import { ModelError, type ModelReply, type ModelRequest } from '../../core/model.ts';
import { complete, type LocalCall } from './complete.ts';
import { jsonGrammar } from './json-grammar.ts';
import type { LoadedModel } from './load-model.ts';
import { DEFAULT_TEMPERATURE, DEFAULT_TOP_P } from './settings.ts';

const TOP_K = 40;
/** A prompt that leaves its reply less room than this is too long, unless less was asked for. */
const LEAST_REPLY_TOKENS = 256;

/** Writes one reply. No more than `model.callsAtOnce` calls may overlap. */
export async function generate(
  model: LoadedModel,
  request: ModelRequest,
  call: LocalCall,
): Promise<ModelReply> {
  call.checkWanted();
  const prompt = model.buildPrompt(request.messages);
  const sampling = {
    maxTokens: replyLimit(prompt.tokens.length, request.maxTokens, model.contextSize),
    temperature: request.temperature ?? DEFAULT_TEMPERATURE,
    topP: request.topP ?? DEFAULT_TOP_P,
    // The library's default is the current second, which calls close in time would share.
    seed: request.seed ?? randomInt(2 ** 31),
  };
  const { maxTokens, ...sampler } = sampling;
  const grammarEvaluationState = request.schema && (await grammarState(model, request.schema));
  const { reply, truncated } = await complete(model, prompt.tokens, call, {
    maxTokens,
    sampler: { ...sampler, topK: TOP_K, grammarEvaluationState },
  });

  const opening = prompt.opensThinking && !request.schema ? '<think>' : '';
  const text = opening + model.weights.detokenize(reply);
  return {
    status: truncated ? 'truncated' : 'ok',
    // The limit can fall inside a character.
    text: truncated ? text.replace(/\uFFFD+$/, '') : text,
    usage: { inputTokens: prompt.tokens.length, outputTokens: reply.length },
    sampling,
  };
}

/** How long the reply may be. It stops short of the context's end, where the library would shift. */
export function replyLimit(
  promptTokens: number,
  wanted: number | undefined,
  contextSize: number,
): number {
  const room = contextSize - promptTokens - 2;
  const least = Math.min(wanted ?? LEAST_REPLY_TOKENS, LEAST_REPLY_TOKENS, contextSize / 4);
  if (room >= least) return Math.min(room, wanted ?? room);
  throw new ModelError(
    'context',
    `A prompt of ${promptTokens} tokens and its reply do not fit a context of ${contextSize}. ` +
      'ELENCHUS_CONTEXT raises it, as far as the model allows.',
  );
}

async function grammarState(
  { runtime: { library, llama }, weights }: LoadedModel,
  schema: Record<string, unknown>,
): Promise<object> {
  try {
    const grammar = await llama.createGrammar({ grammar: jsonGrammar(library, schema) });
    return new library.LlamaGrammarEvaluationState({ model: weights, grammar });
  } catch (error) {
    throw new ModelError('rejected', `The reply's schema cannot be enforced: ${messageOf(error)}`);
  }
}
