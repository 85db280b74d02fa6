import { ElenchusError } from '../core/errors.ts';
import type { Embedder, Model } from '../core/model.ts';
import type { SetupContext } from '../core/notices.ts';
import { digest } from '../core/random.ts';
import { hostedEmbed } from './adapters/embeddings.ts';
import { functionGenerate } from './adapters/function.ts';
import { hostedGenerate } from './adapters/hosted.ts';
import { httpGenerate, resolveTemplate } from './adapters/http.ts';
import { sdkGenerate } from './adapters/sdk.ts';
import { type Address, type AddressContext, resolveAddress } from './address.ts';
import { ensureWeights, findAdapter, findWeights } from './huggingface/files.ts';
import { WorkerModels } from './huggingface/worker-models.ts';
import { OnceMap } from './once-map.ts';
import { providerAddress } from './providers.ts';
import type { Secrets } from './secrets.ts';
import type { HuggingFaceTarget, Target } from './sources.ts';
import type { Warn } from './warn-once.ts';
import { Link } from './wire/link.ts';
import { proxiesFor, Transport } from './wire/transport.ts';
import { REDACTED } from './without-secrets.ts';

type RemoteTarget = Extract<Target, { kind: 'hosted' | 'http' }>;

/** Opens bare models and embedders, and owns the connections and engines behind them. */
export class Connector {
  readonly #context: SetupContext;
  readonly #secrets: Secrets;
  readonly #warn: Warn;
  readonly #transports = new OnceMap<string, Transport>();
  readonly #localModels = new OnceMap<string, Model>();
  readonly #localEmbedders = new OnceMap<string, Embedder>();
  readonly #worker = new OnceMap<'worker', WorkerModels>();
  #functions = 0;

  constructor(context: SetupContext, secrets: Secrets, warn: Warn) {
    this.#context = context;
    this.#secrets = secrets;
    this.#warn = warn;
  }

  /** Throws if a key, a variable, an address or a folder is missing or malformed. */
  check(target: Target): void {
    if (target.kind === 'hosted' || target.kind === 'http') this.#addressOf(target);
    if (target.kind !== 'huggingface') return;
    findWeights(target.spec.name);
    if (target.adapter) findAdapter(target.adapter);
  }

  async model(target: Target): Promise<Model> {
    const { description } = target;
    const { name } = description;
    switch (target.kind) {
      case 'function': {
        const endpoint = `function:${++this.#functions}`;
        return { ...description, endpoint, generate: functionGenerate(target.answer, name) };
      }
      case 'sdk': {
        const generate = sdkGenerate(target.model, name, this.#warn);
        return { ...description, endpoint: `sdk:${target.model.provider}`, generate };
      }
      case 'local': {
        const local = await this.#localModels.get(target.localName, async () => {
          const { openLocalModel } = await import('./local/local-model.ts');
          const { chooseDefaultLocalModel } = await import('./local/default-model.ts');
          const chosen = target.localName || (await chooseDefaultLocalModel(this.#context));
          return openLocalModel(chosen, this.#context);
        });
        return {
          ...description,
          // The engine's own name says which model a default or a fallback came to.
          name: target.isAlias ? name : local.name,
          endpoint: local.endpoint,
          maxInFlight: local.maxInFlight,
          generate: (request, options) => local.generate(request, options),
        };
      }
      case 'huggingface': {
        return (await this.worker(target)).open(target);
      }
      default: {
        const { link, endpoint } = await this.#connect(target);
        const generate =
          target.kind === 'http'
            ? httpGenerate(target.definition, link, this.#contextOf(target), this.#warn)
            : await hostedGenerate(target.spec, link, name, this.#warn);
        return { ...description, endpoint, generate };
      }
    }
  }

  async worker(target: HuggingFaceTarget): Promise<WorkerModels> {
    // Before the installation, which a mistyped folder would waste.
    this.check(target);
    return this.#worker.get('worker', () => WorkerModels.start(this.#context));
  }

  async weights(target: HuggingFaceTarget): Promise<{ worker: WorkerModels; folder: string }> {
    const worker = await this.worker(target);
    return { worker, folder: await ensureWeights(findWeights(target.spec.name), this.#context) };
  }

  async embedder(target: Target): Promise<Embedder> {
    const { name, price } = target.description;
    if (target.kind === 'local') {
      const local = await this.#localEmbedders.get(target.localName, async () => {
        const { openLocalEmbedder } = await import('./local/local-embedder.ts');
        return openLocalEmbedder(target.localName || undefined, this.#context);
      });
      const { identity, endpoint, maxInFlight } = local;
      const embed = local.embed.bind(local);
      return { name: local.name, identity, price, endpoint, maxInFlight, embed };
    }
    if (target.kind !== 'hosted' || target.spec.provider === 'anthropic') {
      throw new ElenchusError(
        'usage',
        `${name} cannot embed text. Use local, google:NAME or an OpenAI-compatible provider.`,
      );
    }
    const { link, endpoint } = await this.#connect(target);
    // It is stored, and an address's path may hold a secret.
    const identity = digest(target.spec.name, link.baseUrl).slice(0, 32);
    return { name, identity, price, endpoint, embed: await hostedEmbed(target.spec, link, name) };
  }

  async close(): Promise<void> {
    const owners = [this.#transports, this.#localModels, this.#localEmbedders, this.#worker];
    const opened = await Promise.all(owners.map((owner) => owner.drain()));
    await Promise.all(opened.flat().map((resource) => resource.close?.()));
  }

  #contextOf({ description }: Target): AddressContext {
    return { name: description.name, env: this.#context.env, secrets: this.#secrets };
  }

  #addressOf(target: RemoteTarget): Address {
    const context = this.#contextOf(target);
    if (JSON.stringify(target.definition).includes(REDACTED)) {
      throw new ElenchusError(
        'usage',
        `The secrets of ${context.name} are not stored. Give its config again with --config.`,
      );
    }
    if (target.kind === 'http') resolveTemplate(target.definition, context);
    const address =
      target.kind === 'http'
        ? resolveAddress(target.definition.url, { own: target.definition.headers }, context)
        : providerAddress(target.spec, target.definition, context);
    proxiesFor(address.url, context.env);
    return address;
  }

  async #connect(target: RemoteTarget): Promise<{ link: Link; endpoint: string }> {
    const address = this.#addressOf(target);
    const { origin } = address.url;
    const transport = await this.#transports.get(origin, () =>
      Transport.to(address.url, this.#context.env),
    );
    return { link: new Link(target.description.name, address, transport), endpoint: origin };
  }
}
