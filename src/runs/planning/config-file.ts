import { dirname, resolve } from 'node:path';
import { ElenchusError } from '../../core/errors.ts';
import type { Notice, Notify } from '../../core/notices.ts';
import { absoluteSpec } from '../../datasets/load.ts';
import { readTextFile } from '../../datasets/text-file.ts';
import { isAddress } from '../../store/location.ts';
import { type Config, checkConfig, listOf, type RunOptions, withoutUndefined } from './options.ts';
import { readOnce } from './read-once.ts';

/** A key may be spelt as its flag is: `max-tokens` for `maxTokens`, `no-learn` for `learn`. */
function canonicalEntry([key, value]: [string, unknown]): [string, unknown] {
  const name = key.replace(/[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase());
  const negated = /^no([A-Z])(\w+)$/.exec(name);
  if (!negated || typeof value !== 'boolean') return [name, value];
  return [`${negated[1]?.toLowerCase()}${negated[2]}`, !value];
}

async function parseYaml(text: string, file: string): Promise<object> {
  const { parseDocument } = await import('yaml');
  // YAML's own messages quote the line, which may hold a key.
  const document = parseDocument(text, { prettyErrors: false, merge: true });
  const [fault] = document.errors;
  if (fault) {
    const line = text.slice(0, fault.pos[0]).split('\n').length;
    throw new ElenchusError('input', `${file}, line ${line}: ${fault.message}`);
  }
  let values: unknown;
  try {
    values = document.toJS() ?? {};
  } catch (cause) {
    throw new ElenchusError('input', `${file}: ${(cause as Error).message}`, { cause });
  }
  if (typeof values === 'object' && !Array.isArray(values)) return values as object;
  throw new ElenchusError('input', `${file}: expected lines of "option: value".`);
}

/** The same options with each path taken from `folder`, so that they work from any other. */
export function withAbsolutePaths<Options extends Config | RunOptions>(
  options: Options,
  folder: string,
): Options {
  const { data, system, principles, guard, policy, adapters, store } = options;
  const absolute = withoutUndefined({
    data: data && listOf(data).map((spec) => absoluteSpec(spec, folder)),
    system: system?.startsWith('@') ? `@${resolve(folder, system.slice(1))}` : system,
    principles: principles && resolve(folder, principles),
    guard: guard && resolve(folder, guard),
    policy: policy && resolve(folder, policy),
    adapters: adapters && resolve(folder, adapters),
    store: store && (isAddress(store) ? store : resolve(folder, store)),
  });
  return { ...options, ...absolute };
}

async function parseConfig(file: string, notify: Notify): Promise<Config> {
  const entries = Object.entries(await parseYaml(await readTextFile(file, notify), file))
    .filter(([key, value]) => key !== '$schema' && value !== null)
    .map(canonicalEntry);
  const names = entries.map(([name]) => name);
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new ElenchusError('input', `${file}: "${repeated}" is set twice.`);
  return withAbsolutePaths(checkConfig(Object.fromEntries(entries), file), dirname(resolve(file)));
}

/** Reads a YAML config. Its paths are relative to its own folder. */
export async function readConfig(file: string, notify?: Notify): Promise<Config> {
  const { config, notices } = await readOnce(resolve(file), async () => {
    const notices: Notice[] = [];
    return { config: await parseConfig(file, (notice) => notices.push(notice)), notices };
  });
  for (const notice of notices) notify?.(notice);
  return structuredClone(config);
}

/** The given options on top of their config file's. */
export async function withConfig(
  options: RunOptions,
  notify?: Notify,
): Promise<RunOptions & Pick<Config, 'dryRun'>> {
  const given = withoutUndefined(options);
  if (given.config === undefined) return given;
  const config = await readConfig(given.config, notify);
  // Either flag picks the items, so one given here replaces the file's other.
  if (given.limit !== undefined) delete config.sample;
  if (given.sample !== undefined) delete config.limit;
  return {
    ...config,
    ...given,
    models: { ...config.models, ...given.models },
    ...(config.personas && { personas: { ...config.personas, ...given.personas } }),
    prompts: { ...config.prompts, ...given.prompts },
  };
}
