import { ElenchusError } from '../core/errors.ts';
import type { Embedder, Model } from '../core/model.ts';
import type { SetupContext } from '../core/notices.ts';
import type { SharedState } from '../core/shared-state.ts';
import { Connector } from './connector.ts';
import type { ModelDefinition } from './definitions.ts';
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
import { withEndingsAsReplies, withModelErrors } from './wrappers/faults.ts';
import { CallLimits, withLimit } from './wrappers/limit.ts';
import { withReasoningSplit } from './wrappers/reasoning.ts';
import { withRetries } from './wrappers/retries.ts';
import { withScrubbedReplies } from './wrappers/scrub.ts';
import { withTimeout } from './wrappers/timeout.ts';
import { withTruncationWarning } from './wrappers/truncation.ts';

export type {
  ModelFunction,
  ModelFunctionOptions,
  ModelFunctionReply,
} from './adapters/function.ts';
export { type ModelDescription, type ModelSource, nameOf } from './sources.ts';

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
  /** Where the rates are counted. By default, in this process alone. */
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
    this.#limits = new CallLimits(settings.concurrency);
    this.#connector = new Connector(context, this.#secrets, this.#warn);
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
      let model = withModelErrors(await this.#connector.model(target), this.#secrets);
      model = withEndingsAsReplies(model);
      if (target.kind === 'hosted' || target.kind === 'sdk') {
        model = withAdaptation(model, this.#warn);
      }
      model = withReasoningSplit(withScrubbedReplies(model, this.#secrets));
      const worker =
        target.kind === 'huggingface' ? await this.#connector.worker(target) : undefined;
      return this.#scheduled(withTruncationWarning(model, this.#warn), worker);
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
      const embedder = await this.#connector.embedder(this.#targetOf(spec));
      return withBatches(this.#scheduled(withModelErrors(embedder, this.#secrets)));
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.#models.drain(), this.#embedders.drain()]);
    await this.#connector.close();
  }

  #targetOf(source: ModelSource): Target {
    return targetOf(source, this.#settings.definitions ?? {});
  }

  /** Retries sleep outside the limit, and the timeout starts inside it, after any training. */
  #scheduled<T extends Model | Embedder>(callee: T, worker?: WorkerModels): T {
    const { retries, timeoutSeconds } = this.#settings;
    const timed = withTimeout(callee, timeoutSeconds);
    const patient = worker
      ? around(timed, (attempt, options) => worker.available().then(() => attempt(options)))
      : timed;
    return withRetries(withLimit(patient, this.#limits), retries);
  }
}
