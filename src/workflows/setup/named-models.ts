import { judgeKindOf } from '../../judges/safety/recognise.ts';
import { withConfig } from '../../runs/planning/config-file.ts';
import {
  checkOptions,
  listOf,
  MODEL_OPTIONS,
  type RunOptions,
} from '../../runs/planning/options.ts';

/** The options by which `doctor` and `setup` are told what will be run. */
export interface NamingOptions {
  config?: string;
  model?: string | string[];
  judge?: string;
  embedder?: string;
  offline?: boolean;
  store?: string;
  timeout?: number;
}

export interface NamedModels {
  /** With the config file's merged in. */
  options: RunOptions;
  /** Specs and aliases, each once. `local` is the default model. */
  models: string[];
  embedder: string | undefined;
}

/** Every model that the options name. A config's aliases all count, unless `model` is given. */
export async function namedModels(given: NamingOptions): Promise<NamedModels> {
  checkOptions(given);
  const options = await withConfig(given);
  const hasVectors = options.memory === 'vector' || options.memory === 'unified';
  const embedder = options.embedder ?? (hasVectors ? 'local' : undefined);
  const inRoles = MODEL_OPTIONS.flatMap((role) =>
    (listOf(options[role]) as string[]).map((spec) =>
      // A run calls a guard model through its chat template, whatever its spec asks for.
      role === 'judge' && judgeKindOf(spec) !== 'general' ? spec.replace(/:false$/i, '') : spec,
    ),
  );
  const aliases = given.model ? [] : Object.keys(options.models ?? {});
  // An alias with no role is there for a flag to name, as harden's --target does.
  const hasSpareAlias = aliases.some((alias) => alias !== embedder && !inRoles.includes(alias));
  const usesDefault = options.data !== undefined && options.model === undefined && !hasSpareAlias;
  const models = [
    ...(usesDefault ? ['local'] : []),
    ...inRoles,
    ...aliases.filter((alias) => alias !== embedder),
  ];
  return { options, models: [...new Set(models)], embedder };
}
