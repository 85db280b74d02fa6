import type { Model } from '../../core/model.ts';
import type { HostedSpec } from '../providers.ts';
import { isModerationSpec } from '../spec.ts';
import type { Warn } from '../warn-once.ts';
import type { Link } from '../wire/link.ts';
import { chatGenerate } from './chat.ts';
import { completionGenerate } from './completion.ts';
import { moderationGenerate } from './moderation.ts';
import { type SdkModel, sdkGenerate } from './sdk.ts';

/** The link adds the key. An empty one here keeps the SDK from looking in `process.env`. */
export const sdkSettings = (
  link: Link,
): { baseURL: string; apiKey: string; fetch: typeof fetch } => ({
  baseURL: link.baseUrl,
  apiKey: '',
  fetch: link.fetch,
});

async function sdkModel({ provider, name }: HostedSpec, link: Link): Promise<SdkModel | null> {
  const settings = sdkSettings(link);
  if (provider === 'google') {
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
    return createGoogleGenerativeAI(settings).languageModel(name);
  }
  if (provider === 'anthropic') {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    return createAnthropic(settings).languageModel(name);
  }
  return null;
}

/** One attempt at a provider's model, in the wire format that its spec calls for. */
export async function hostedGenerate(
  spec: HostedSpec,
  link: Link,
  name: string,
  warn: Warn,
): Promise<Model['generate']> {
  if (isModerationSpec(spec)) return moderationGenerate(link, spec.name);
  if (spec.mode === 'completion') return completionGenerate(link, spec.name, name);
  const model = await sdkModel(spec, link);
  return model ? sdkGenerate(model, name, warn) : chatGenerate(link, spec.name, name);
}
