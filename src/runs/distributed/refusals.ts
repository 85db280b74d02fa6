import { ElenchusError } from '../../core/errors.ts';
import { REDACTED } from '../../models/definitions.ts';
import { isDatabaseUrl } from '../../store/location.ts';
import { isFromCode, MODEL_OPTIONS, type RunOptions } from '../planning/options.ts';
import type { Plan } from '../planning/plan.ts';

export function requireSharedStore(location: string, what: string): void {
  if (isDatabaseUrl(location)) return;
  throw new ElenchusError(
    'usage',
    `${what} needs a store that every machine can reach. Give --store postgres://…, or set ELENCHUS_STORE.`,
  );
}

function refuse(what: string, why: string): never {
  throw new ElenchusError('usage', `A distributed run cannot have ${what}: ${why}`);
}

/** Refuses what exists only on this machine, before anything is planned or downloaded. */
export function checkDistributable(options: RunOptions, location: string): void {
  if (options.humans) refuse('--humans', 'nobody sits at a worker.');
  if (options.memory === 'lora' || options.memory === 'unified') {
    refuse(`--memory ${options.memory}`, 'LoRA adapters stay on the machine that trains them.');
  }
  const fromCode = MODEL_OPTIONS.find((role) => isFromCode(options[role]));
  if (fromCode) {
    refuse(`a function or an AI SDK model as its ${fromCode}`, 'a worker needs its name.');
  }
  requireSharedStore(location, '--distributed');
}

/** Refuses an alias that a worker could not open from the store's copy of it. */
export function checkAliases({ roster }: Plan): void {
  for (const [alias, definition] of Object.entries(roster.storableAliases())) {
    if ('adapter' in definition && definition.adapter !== undefined) {
      refuse(`the LoRA adapter of ${alias}`, 'merge it, or serve it behind a URL.');
    }
    if (JSON.stringify(definition).includes(REDACTED)) {
      refuse(
        `the literal header, login, query value or key in ${alias}`,
        // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the config's own syntax
        'the store keeps nothing that may be secret. Write ${NAME}, and set NAME on each worker.',
      );
    }
  }
}
