import { messageOf } from '../../core/errors.ts';
import { type Model, ModelError } from '../../core/model.ts';
import type { SetupContext } from '../../core/notices.ts';
import { type CallQueue, callQueue } from './call-queue.ts';
import { generate } from './generate.ts';
import { type LoadedModel, loadModel } from './load-model.ts';
import { parseModelSource } from './model-source.ts';
import { sharedPool } from './shared-pool.ts';
import { ensureGguf, hubModelFolder } from './weights.ts';

export { chooseDefaultLocalModel, DEFAULT_LOCAL_MODEL } from './default-model.ts';

const lease = sharedPool<{ loaded: LoadedModel; queue: CallQueue }>(async ({ loaded, queue }) => {
  await queue.onIdle();
  await loaded.weights.dispose();
});

/** Runs a model in this process with llama.cpp. `name` is what follows `local:`. */
export async function openLocalModel(name: string, context: SetupContext): Promise<Model> {
  const source = parseModelSource(name);
  const key = source.kind === 'hub' ? hubModelFolder(source, context.env) : source.path;
  const { value, release } = await lease(key, async () => {
    const loaded = await loadModel(await ensureGguf(source, context), context);
    return { loaded, queue: callQueue(loaded.callsAtOnce) };
  });
  const { loaded, queue } = value;
  let closed = false;

  return {
    name: `local:${name}`,
    endpoint: `local:${name}`,
    price: { input: 0, output: 0 },
    maxInFlight: loaded.callsAtOnce,
    async generate(request, options) {
      const checkWanted = (): void => {
        options?.signal?.throwIfAborted();
        if (closed) throw new ModelError('fatal', `local:${name} is closed.`);
      };
      try {
        return await queue.run(
          () => generate(loaded, request, { ...options, checkWanted }),
          options,
        );
      } catch (error) {
        checkWanted();
        if (error instanceof ModelError) throw error;
        throw new ModelError('rejected', `local:${name} failed: ${messageOf(error)}`);
      }
    },
    close() {
      closed = true;
      return release();
    },
  };
}
