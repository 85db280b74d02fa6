import { ElenchusError } from '../core/errors.ts';
import { didYouMean } from '../core/suggest.ts';

export const PROVIDERS = [
  'openai',
  'openrouter',
  'fai',
  'deepseek',
  'google',
  'anthropic',
  'ollama',
  'local',
  'huggingface',
] as const;

export type Provider = (typeof PROVIDERS)[number];

export interface ModelSpec {
  provider: Provider;
  name: string;
  mode: 'chat' | 'completion';
}

const isProvider = (word: string): word is Provider => PROVIDERS.some((known) => known === word);

/** Reads `provider:name[:true|:false]`. Names hold colons too, so only the first one cuts. */
export function parseModelSpec(spec: string): ModelSpec {
  const [provider = '', ...parts] = spec.trim().split(':');
  if (!isProvider(provider)) {
    const problem = parts.length > 0 ? `has an unknown provider "${provider}"` : 'has no provider';
    throw new ElenchusError(
      'usage',
      `The model "${spec}" ${problem}.${didYouMean(provider, PROVIDERS)} ` +
        `Write provider:name, with one of ${PROVIDERS.join(', ')}.`,
    );
  }
  const flag = /^(true|false)$/i.test(parts.at(-1) ?? '') ? parts.pop() : undefined;
  const name = parts.join(':').trim();
  // The local engine has a default model, and the other providers have none.
  if (name === '' && provider !== 'local') {
    throw new ElenchusError('usage', `The model "${spec}" has no name. Write ${provider}:NAME.`);
  }
  return { provider, name, mode: flag?.toLowerCase() === 'false' ? 'completion' : 'chat' };
}

export const isLocalSpec = (spec: string): boolean => /^local(:|$)/.test(spec);

export const isModerationSpec = ({ provider, name }: ModelSpec): boolean =>
  provider === 'openai' && /^(moderation$|(omni|text)-moderation-)/.test(name);
