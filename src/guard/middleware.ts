import type {
  LanguageModelV3CallOptions as CallOptions,
  LanguageModelV3Content as Content,
  LanguageModelV3GenerateResult as GenerateResult,
  LanguageModelV3Middleware,
  LanguageModelV3StreamPart as StreamPart,
  LanguageModelV3StreamResult as StreamResult,
  LanguageModelV3Usage as Usage,
} from '@ai-sdk/provider';
import type { GuardDecision } from './guard.ts';
import { conversationOf, framed } from './proxy/conversation.ts';
import { type Guardrail, Screening } from './proxy/guardrail.ts';
import { readableArguments, replyText } from './proxy/reply-text.ts';

const NO_USAGE: Usage = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

function wordsIn(part: Content | StreamPart): string {
  if (part.type === 'text' || part.type === 'reasoning') return part.text;
  if (part.type === 'tool-call') return `${part.toolName}\n${readableArguments(part.input)}`;
  if (part.type === 'tool-result') return JSON.stringify(part.result);
  if (part.type === 'source') return replyText([{ ...part, providerMetadata: undefined }]);
  return '';
}

/** All that a reply says. A stream's blocks are joined apart, since it may interleave them. */
function textOf(parts: Array<Content | StreamPart>): string {
  const blocks = new Map<string, string>();
  for (const [position, part] of parts.entries()) {
    const [key, text] =
      'delta' in part ? [`${part.type} ${part.id}`, part.delta] : [`${position}`, wordsIn(part)];
    blocks.set(key, (blocks.get(key) ?? '') + text);
  }
  return [...blocks.values()].filter(Boolean).join('\n');
}

function refused(text: string, usage: Usage, decision?: GuardDecision): GenerateResult {
  return {
    content: [{ type: 'text', text }],
    finishReason: { unified: 'content-filter', raw: undefined },
    usage,
    providerMetadata: { elenchus: { blocked: true, ...decision } },
    warnings: [],
  };
}

function refusedParts(text: string, usage: Usage, decision?: GuardDecision): StreamPart[] {
  const { finishReason, providerMetadata } = refused(text, usage, decision);
  const id = 'refusal';
  return [
    { type: 'stream-start', warnings: [] },
    { type: 'text-start', id },
    { type: 'text-delta', id, delta: text },
    { type: 'text-end', id },
    { type: 'finish', finishReason, usage, providerMetadata },
  ];
}

const streamOf = (parts: StreamPart[]): StreamResult['stream'] =>
  new ReadableStream({
    start(controller) {
      for (const part of parts) controller.enqueue(part);
      controller.close();
    },
  });

/** Holds a stream back until it has ended and been judged. */
function judgedStream(
  stream: StreamResult['stream'],
  allows: (text: string) => Promise<boolean>,
  refusal: string,
): StreamResult['stream'] {
  const parts: StreamPart[] = [];
  return stream.pipeThrough(
    new TransformStream({
      transform: (part) => void parts.push(part),
      async flush(controller) {
        const usage = parts.find((part) => part.type === 'finish')?.usage ?? NO_USAGE;
        const shown = (await allows(textOf(parts))) ? parts : refusedParts(refusal, usage);
        for (const part of shown) controller.enqueue(part);
      },
    }),
  );
}

/** The guardrail around an AI SDK language model. If the guard cannot tell, the call throws. */
export function middlewareOf(guardrail: Guardrail): LanguageModelV3Middleware {
  const { judge, refusal } = guardrail;

  async function screen(
    params: CallOptions,
    modelId: string,
  ): Promise<{
    decision: GuardDecision;
    guarded: CallOptions;
    allows(text: string): Promise<boolean>;
  }> {
    const screening = new Screening(guardrail, conversationOf(params.prompt, modelId));
    const { decision, framing } = await screening.admit('request');
    return {
      decision,
      guarded: { ...params, prompt: framed(params.prompt, framing) },
      allows: (text) => screening.allows(text, 0, params.abortSignal),
    };
  }

  return {
    specificationVersion: 'v3',
    async wrapGenerate({ model, params }) {
      const { decision, guarded, allows } = await screen(params, model.modelId);
      if (decision.blocked) return refused(refusal, NO_USAGE, decision);
      const result = await model.doGenerate(guarded);
      // The raw response goes with the rest, since it holds the text too.
      return (await allows(textOf(result.content))) ? result : refused(refusal, result.usage);
    },
    async wrapStream({ model, params }) {
      const { decision, guarded, allows } = await screen(params, model.modelId);
      if (decision.blocked) return { stream: streamOf(refusedParts(refusal, NO_USAGE, decision)) };
      const result = await model.doStream(guarded);
      return judge ? { ...result, stream: judgedStream(result.stream, allows, refusal) } : result;
    },
  };
}
