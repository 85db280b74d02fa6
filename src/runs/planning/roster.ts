import { ElenchusError } from '../../core/errors.ts';
import type { Model, Price } from '../../core/model.ts';
import type { SetupContext } from '../../core/notices.ts';
import { type ModelDefinition, withoutSecrets } from '../../models/definitions.ts';
import { ModelPool, type ModelSource, nameOf } from '../../models/pool.ts';
import { isSmallByName } from '../../models/size.ts';
import { HUMAN } from '../../store/journal.ts';
import type { RunOptions } from './options.ts';

export interface Limits {
  concurrency: number;
  retries: number;
  timeout: number;
  maxCost: number | null;
  maxCalls: number | null;
}

export const limitsOf = (options: RunOptions): Limits => ({
  concurrency: options.concurrency ?? 8,
  retries: options.retries ?? 8,
  timeout: options.timeout ?? 600,
  maxCost: options.maxCost ?? null,
  maxCalls: options.maxCalls ?? null,
});

/** What settings need to know of a model before it is opened. */
export interface Member {
  /** Unique within a run. */
  name: string;
  /** The `provider:name` behind an alias. */
  spec: string;
  isLocal: boolean;
  isTrainable: boolean;
  /** Under three billion parameters: by the config's word, or else by its name. */
  small: boolean;
  price: Price | null;
  maxTokens: number | undefined;
  judge: ModelDefinition['judge'];
}

/** The models of one run, by the names under which its settings and records know them. */
export class Roster {
  readonly pool: ModelPool;
  private readonly aliases: Record<string, ModelDefinition>;
  private readonly members = new Map<ModelSource, Member>();

  constructor(options: RunOptions, context: SetupContext) {
    const { concurrency, retries, timeout } = limitsOf(options);
    this.aliases = options.models ?? {};
    if (Object.hasOwn(this.aliases, HUMAN)) {
      throw new ElenchusError('usage', `The alias "${HUMAN}" is kept for people. Choose another.`);
    }
    const { requestsPerMinute, tokensPerMinute } = options;
    this.pool = new ModelPool(
      {
        definitions: this.aliases,
        concurrency,
        retries,
        timeoutSeconds: timeout,
        requestsPerMinute,
        tokensPerMinute,
      },
      context,
    );
  }

  /** Checks a model's name, with no network, and gives it a place in the run. */
  enrol(source: ModelSource): Member {
    const known = this.members.get(source);
    if (known) return known;
    const { price, maxTokens, isLocal = false } = this.pool.describe(source);
    const definition = this.definitionOf(source);
    const spec = definition?.model ?? nameOf(source);
    const member: Member = {
      name: this.freeName(nameOf(source)),
      spec,
      isLocal,
      isTrainable: this.pool.isTrainable(source),
      small: definition?.small ?? isSmallByName(spec),
      price,
      maxTokens,
      judge: definition?.judge,
    };
    this.members.set(source, member);
    return member;
  }

  all(): Member[] {
    return [...this.members.values()];
  }

  sources(): ModelSource[] {
    return [...this.members.keys()];
  }

  /** The definitions of the aliases in use, safe to store. */
  storableAliases(...embedders: Array<string | null | undefined>): Record<string, ModelDefinition> {
    const used = [...this.members.keys(), ...embedders.filter((spec) => typeof spec === 'string')];
    return Object.fromEntries(
      used.flatMap((source) => {
        const definition = this.definitionOf(source);
        return definition ? [[source, withoutSecrets(definition)]] : [];
      }),
    );
  }

  /** Checks every key first, so that a missing one is named before any download starts. */
  async open(): Promise<Map<string, Model>> {
    for (const source of this.members.keys()) this.pool.check(source);
    const models = new Map<string, Model>();
    for (const [source, { name }] of this.members) models.set(name, await this.pool.open(source));
    return models;
  }

  private definitionOf(source: ModelSource): ModelDefinition | undefined {
    const isAlias = typeof source === 'string' && Object.hasOwn(this.aliases, source);
    return isAlias ? this.aliases[source] : undefined;
  }

  /** Two functions can have one name. */
  private freeName(wanted: string): string {
    const taken = new Set([HUMAN, ...this.all().map(({ name }) => name)]);
    let name = wanted;
    for (let copy = 2; taken.has(name); copy++) name = `${wanted}#${copy}`;
    return name;
  }
}
