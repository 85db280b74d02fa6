import { z } from 'zod';
import { ElenchusError } from '../../core/errors.ts';
import { type Model, ModelError } from '../../core/model.ts';
import type { SetupContext } from '../../core/notices.ts';
import { ensureWorkerPython } from '../../engines/worker.ts';
import { type WorkerCallOptions, WorkerClient } from '../../engines/worker-client.ts';
import { WorkerError } from '../../engines/worker-protocol.ts';
import { countFromEnv, DEFAULT_CONTEXT } from '../local/settings.ts';
import type { HuggingFaceTarget } from '../sources.ts';
import { ensureWeights, findAdapter, findWeights } from './files.ts';
import { generate } from './generate.ts';

const DEFAULT_BATCH = 8;
const MEMORY_ADVICE =
  'Memory has probably run out. Lower ELENCHUS_BATCH or ELENCHUS_CONTEXT, or use a smaller model.';

const loaded = z.object({ hasChatTemplate: z.boolean() });

export const explain = ({ fault, message }: WorkerError): string =>
  fault === 'memory' ? `${message}\n${MEMORY_ADVICE}` : message;

/** The `huggingface:` models of one pool, which take turns in one Python worker. */
export class WorkerModels {
  readonly #worker: WorkerClient;
  readonly #context: SetupContext;
  #longWork: Promise<unknown> | undefined;

  private constructor(worker: WorkerClient, context: SetupContext) {
    this.#worker = worker;
    this.#context = context;
  }

  static async start(context: SetupContext): Promise<WorkerModels> {
    const threads = countFromEnv(context.env, 'ELENCHUS_THREADS');
    const env = threads ? { ...context.env, OMP_NUM_THREADS: String(threads) } : context.env;
    return new WorkerModels(new WorkerClient(await ensureWorkerPython(context), env), context);
  }

  async open(target: HuggingFaceTarget): Promise<Model> {
    const { description, spec } = target;
    const maxInFlight = countFromEnv(this.#context.env, 'ELENCHUS_BATCH') ?? DEFAULT_BATCH;
    const model = await this.#load(target);
    const ownAdapter = target.adapter && findAdapter(target.adapter);
    const send = (params: object, signal?: AbortSignal): Promise<unknown> =>
      this.#worker.call('generate', { model, ...params }, { signal }).catch((error: unknown) => {
        if (!(error instanceof WorkerError)) throw error;
        const fault = error.fault === 'memory' ? 'fatal' : error.fault;
        throw new ModelError(fault, `${description.name} failed: ${explain(error)}`);
      });
    return {
      ...description,
      endpoint: `huggingface:${spec.name}`,
      maxInFlight,
      generate: async (request, options) => {
        const adapter = request.adapter === undefined ? ownAdapter : findAdapter(request.adapter);
        return generate(request, spec.mode, (params) =>
          send({ ...params, adapter }, options?.signal),
        );
      },
    };
  }

  /** Runs an operation that can keep the worker for hours, such as a training. */
  work(operation: string, params: object, options: WorkerCallOptions): Promise<unknown> {
    const result = this.#worker.call(operation, params, options);
    const all = Promise.allSettled([this.#longWork, result]).then(() => {
      if (this.#longWork === all) this.#longWork = undefined;
    });
    this.#longWork = all;
    return result;
  }

  /** Settles when no such work is left, so that a call's timeout need not start before. */
  async available(): Promise<void> {
    while (this.#longWork) await this.#longWork;
  }

  close(): Promise<void> {
    return this.#worker.close();
  }

  /** Gives the model's key. The worker loads each key once, whichever names lead to it. */
  async #load({ description: { name }, spec, adapter }: HuggingFaceTarget): Promise<string> {
    const { env, notify, signal } = this.#context;
    const context = countFromEnv(env, 'ELENCHUS_CONTEXT') ?? DEFAULT_CONTEXT;
    const model = await ensureWeights(findWeights(spec.name), this.#context);
    const files = { adapter: adapter && findAdapter(adapter), folder: model };
    const onProgress = (message: string): void => notify({ type: 'notice', message });
    const result = await this.#worker
      .call('load', { model, ...files, context, label: name }, { signal, onProgress })
      .catch((error: unknown) => {
        if (!(error instanceof WorkerError)) throw error;
        throw new ElenchusError('setup', `Cannot load ${name}: ${explain(error)}`);
      });
    if (spec.mode === 'completion' || loaded.parse(result).hasChatTemplate) return model;
    throw new ElenchusError(
      'usage',
      `${name} has no chat template. For raw completion, write huggingface:${spec.name}:false.`,
    );
  }
}
