import { ElenchusError } from '../core/errors.ts';
import type { Callee, Embedder, Model } from '../core/model.ts';
import type { SetupContext } from '../core/notices.ts';
import type { SharedState } from '../core/shared-state.ts';
import { Connector } from './connector.ts';
import type { EndpointLimits, ModelDefinition } from './definitions.ts';
import type { WorkerModels } from './huggingface/worker-models.ts';
import { OnceMap } from './once-map.ts';
import { Secrets } from './secrets.ts';
import {
  type HuggingFaceTarget,
  type ModelDescription,
  type ModelSource,
  type Target,
  targetOf,
} from './sources.ts';
import { type Warn, warnOnce } from './warn-once.ts';
import { withAdaptation } from './wrappers/adapt.ts';
import { around } from './wrappers/around.ts';
import { withBatches } from './wrappers/batches.ts';
import type { EndpointGate } from './wrappers/endpoint-gate.ts';
import { withEndingsAsReplies, withModelErrors } from './wrappers/faults.ts';
import { CallLimits, withBatchesWithin, withEmbedderLimit, withLimit } from './wrappers/limit.ts';
import { withReasoningSplit } from './wrappers/reasoning.ts';
import { withRetries } from './wrappers/retries.ts';
import { withScrubbedReplies } from './wrappers/scrub.ts';
import { withTimeout } from './wrappers/timeout.ts';
import { withTruncationWarning } from './wrappers/truncation.ts';

export type { ModelFunction } from './adapters/function.ts';
export { type ModelSource, nameOf } from './sources.ts';

export interface PoolSettings {
  /** The config's models, by alias. */
  definitions?: Record<string, ModelDefinition>;
  /** The most calls in flight, over all models and embedders. */
  concurrency: number;
  retries: number;
  /** For one attempt, without its time in the queue. No limit if left out. */
  timeoutSeconds?: number;
  /** For each endpoint that has no such limit of its own. */
  requestsPerMinute?: number;
  tokensPerMinute?: number;
  /** Where the rates are counted. By default, over all the pools of this process. */
  shared?: SharedState;
}

/** The models of one run, which share a limit on calls in flight. */
export class ModelPool {
  readonly #settings: PoolSettings;
  readonly #secrets: Secrets;
  readonly #warn: Warn;
  readonly #limits: CallLimits;
  readonly #connector: Connector;
  readonly #models = new OnceMap<ModelSource, Model>();
  readonly #embedders = new OnceMap<string, Embedder>();

  constructor(settings: PoolSettings, context: SetupContext) {
    this.#settings = settings;
    this.#secrets = new Secrets(context.env);
    this.#warn = warnOnce(context.notify);
    this.#limits = new CallLimits(settings, context.notify);
    this.#connector = new Connector(context, this.#secrets, this.#warn);
  }

  /** Counts the endpoints' rates with other processes, from the next call on. */
  shareRates(shared: SharedState): void {
    this.#limits.shared = shared;
  }

  /** Checks a spec or an alias and gives what is known of it, with no network, key or engine. */
  describe(source: ModelSource): ModelDescription {
    return this.#targetOf(source).description;
  }

  /** Also checks that its key and other variables are set. It calls nothing. */
  check(source: ModelSource): void {
    this.#connector.check(this.#targetOf(source));
  }

  /** Calls give a reply, or throw a `ModelError` or the reason of their aborted signal. */
  open(source: ModelSource): Promise<Model> {
    return this.#models.get(source, async () => {
      const target = this.#targetOf(source);
      const bare = withModelErrors(await this.#connector.model(target), this.#secrets);
      const worker =
        target.kind === 'huggingface' ? await this.#connector.worker(target) : undefined;
      const gate = this.#gateOf(bare, source, target);
      const adapts = target.kind === 'hosted' || target.kind === 'sdk';
      const adapted = (model: Model): Model => (adapts ? withAdaptation(model, this.#warn) : model);
      const limited = (model: Model): Model => withLimit(this.#timed(model, worker), gate);
      // Inside the limit, waiting calls gain from what adaptation learns. Outside, its tries count.
      const sent = this.#countsRequests()
        ? adapted(limited(withEndingsAsReplies(bare)))
        : limited(adapted(withEndingsAsReplies(bare)));
      const model = withReasoningSplit(withScrubbedReplies(sent, this.#secrets));
      return withRetries(withTruncationWarning(model, this.#warn), this.#settings.retries);
    });
  }

  /** Whether the source is a `huggingface:` model, the one kind that can be trained. */
  isTrainable(source: ModelSource): boolean {
    return this.#targetOf(source).kind === 'huggingface';
  }

  /** Its spec and its own adapter, with no network or engine. Throws if it cannot be trained. */
  trainable(source: ModelSource): HuggingFaceTarget {
    const target = this.#targetOf(source);
    if (target.kind === 'huggingface') return target;
    throw new ElenchusError(
      'usage',
      `${target.description.name} cannot be trained. Name a huggingface: model.`,
    );
  }

  /** The worker, and the folder of a model's weights, after any installation or download. */
  async openWeights(source: ModelSource): Promise<{ worker: WorkerModels; folder: string }> {
    return this.#connector.weights(this.trainable(source));
  }

  openEmbedder(spec: string): Promise<Embedder> {
    return this.#embedders.get(spec, async () => {
      const target = this.#targetOf(spec);
      const bare = withModelErrors(await this.#connector.embedder(target), this.#secrets);
      const gate = this.#gateOf(bare, spec, target);
      const limited = withEmbedderLimit(this.#timed(bare), gate);
      const retried = withRetries(limited, this.#settings.retries);
      return withBatches(withBatchesWithin(retried, gate.rates));
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.#models.drain(), this.#embedders.drain()]);
    await this.#connector.close();
  }

  #targetOf(source: ModelSource): Target {
    return targetOf(source, this.#settings.definitions ?? {});
  }

  #gateOf(callee: Callee, source: ModelSource, { description }: Target): EndpointGate {
    const { definitions = {} } = this.#settings;
    const isAlias = typeof source === 'string' && Object.hasOwn(definitions, source);
    const limits: EndpointLimits = (isAlias && definitions[source]) || {};
    return this.#limits.gateOf(callee, limits, description.isLocal === true);
  }

  /** Any definition may turn out to share its endpoint with another. */
  #countsRequests(): boolean {
    return [this.#settings, ...Object.values(this.#settings.definitions ?? {})].some(
      ({ requestsPerMinute }) => requestsPerMinute !== undefined,
    );
  }

  /** The timeout starts after any training. */
  #timed<T extends Model | Embedder>(callee: T, worker?: WorkerModels): T {
    const timed = withTimeout(callee, this.#settings.timeoutSeconds);
    return worker
      ? around(timed, (attempt, options) => worker.available().then(() => attempt(options)))
      : timed;
  }
}
