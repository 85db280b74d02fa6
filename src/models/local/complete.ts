import type { CallOptions } from '../../core/model.ts';
import type { Sequence, Token } from './llama-api.ts';
import type { LoadedModel } from './load-model.ts';
import { BATCH_TOKENS } from './sequences.ts';

export interface LocalCall extends CallOptions {
  /** Throws once the reply is no longer wanted. */
  checkWanted(): void;
}

interface Writing {
  maxTokens: number;
  sampler: Record<string, unknown>;
}

interface Completion {
  reply: Token[];
  truncated: boolean;
}

/** Continues a prompt, in step with the model's other calls. */
export async function complete(
  model: LoadedModel,
  prompt: Token[],
  call: LocalCall,
  writing: Writing,
): Promise<Completion> {
  // The last token is left to the first step of writing, since the reply is sampled from its output.
  const start = prompt.slice(0, -1);
  const sequence = await model.runtime.steps.take(
    model,
    'read',
    () => read(model, start, call),
    call,
  );
  try {
    return await write(model, sequence, prompt.slice(-1), call, writing);
  } finally {
    model.prefixes.giveBack(sequence);
  }
}

function beforeBatch({ runtime }: LoadedModel, call: LocalCall): void {
  call.checkWanted();
  runtime.adaptThreads();
}

/** Borrows a sequence, and evaluates what it lacks of the tokens. */
async function read(model: LoadedModel, tokens: Token[], call: LocalCall): Promise<Sequence> {
  call.checkWanted();
  const sequence = await model.prefixes.borrow(tokens);
  try {
    const unread = tokens.slice(sequence.nextTokenIndex);
    while (unread.length > 0) {
      beforeBatch(model, call);
      await sequence.evaluateWithoutGeneratingNewTokens(unread.splice(0, BATCH_TOKENS));
    }
    return sequence;
  } catch (error) {
    model.prefixes.giveBack(sequence);
    throw error;
  }
}

async function write(
  model: LoadedModel,
  sequence: Sequence,
  unread: Token[],
  call: LocalCall,
  { maxTokens, sampler }: Writing,
): Promise<Completion> {
  const evaluationPriority = model.sequences.indexOf(sequence);
  const tokens = sequence.evaluate(unread, { ...sampler, evaluationPriority });
  const nextToken = (): Promise<IteratorResult<Token, void>> => {
    beforeBatch(model, call);
    return tokens.next();
  };
  const reply: Token[] = [];
  try {
    for (;;) {
      const next = await model.runtime.steps.take(model, 'write', nextToken, call);
      if (next.done) return { reply, truncated: false };
      // Only a token beyond the limit shows that the model had more to say.
      if (reply.length >= maxTokens) return { reply, truncated: true };
      reply.push(next.value);
    }
  } finally {
    await tokens.return();
  }
}
