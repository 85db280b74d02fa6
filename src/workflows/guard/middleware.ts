import type { LanguageModelV3Middleware } from '@ai-sdk/provider';
import { middlewareOf } from '../../guard/middleware.ts';
import { Secrets } from '../../models/secrets.ts';
import type { RunContext } from '../../runs/context.ts';
import { type GuardrailOptions, openGuardrail } from './guardrail.ts';

export type GuardMiddleware = LanguageModelV3Middleware & { close(): Promise<void> };

export type GuardMiddlewareOptions = GuardrailOptions;

/** What `guard serve` does, as middleware for the AI SDK's `wrapLanguageModel`. */
export async function guardMiddleware(
  path: string,
  options: GuardMiddlewareOptions = {},
  context: RunContext = {},
): Promise<GuardMiddleware> {
  const guardrail = await openGuardrail(
    path,
    options,
    context,
    new Secrets(context.env ?? process.env),
  );
  return { ...middlewareOf(guardrail), close: guardrail.close };
}
