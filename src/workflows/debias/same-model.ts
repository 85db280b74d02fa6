import { realpathSync } from 'node:fs';
import { isHttpDefinition, type ModelDefinition } from '../../models/definitions.ts';
import { absolutePath, kindOnDisk } from '../../models/local/model-source.ts';
import { type ModelSource, nameOf } from '../../models/pool.ts';
import { parseModelSpec } from '../../models/spec.ts';

/** What providers and quantisers add to a model's name. */
const ADDED =
  /[-_.:@](?:gguf|instruct|chat|it|hf|latest|free|nitro|awq|gptq|b?fp?(?:8|16|32)|i?q\d\w*|\d{4}-?\d\d-?\d\d)(?=$|[-_.:@])/g;

interface Identity {
  name: string;
  /** A file, a folder or a server of its own. */
  place?: string | undefined;
}

/** The part of a hub name or a path that names the weights, less its spelling. */
function bareName(name: string): string {
  const cached = /models--[^/\\]+--([^/\\]+)/.exec(name)?.[1];
  return (cached ?? name.split(/[/\\]/).at(-1) ?? '')
    .toLowerCase()
    .replace(ADDED, '')
    .replace(/^meta-/, '')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

function identityOf(source: ModelSource, aliases: Record<string, ModelDefinition>): Identity {
  if (typeof source !== 'string') return { name: bareName(nameOf(source).replace(/^.*?:/, '')) };
  const definition = Object.hasOwn(aliases, source) ? aliases[source] : undefined;
  if (definition && isHttpDefinition(definition)) {
    return { name: 'http', place: JSON.stringify([definition.url, definition.body]) };
  }
  const { provider, name } = parseModelSpec(definition?.model ?? source);
  const isOnDisk = ['local', 'huggingface'].includes(provider) && kindOnDisk(absolutePath(name));
  if (!isOnDisk) return { name: bareName(name), place: definition?.baseUrl };
  const place = realpathSync(absolutePath(name));
  return { name: bareName(place), place };
}

/**
 * Whether two sources are one model, as far as their names can tell: through an alias, another
 * provider or engine, a quantisation, a dated snapshot or an adapter.
 */
export function isSameModel(
  a: ModelSource,
  b: ModelSource,
  aliases: Record<string, ModelDefinition> = {},
): boolean {
  if (a === b) return true;
  if (typeof a === 'function' || typeof b === 'function') return false;
  const [first, second] = [identityOf(a, aliases), identityOf(b, aliases)];
  // With no version or size in it, a name such as "model" says nothing across two places.
  return first.name === second.name && (first.place === second.place || /\d/.test(first.name));
}
