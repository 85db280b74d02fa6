import type { SetupContext } from '../core/notices.ts';
import type { ModelSource } from '../models/pool.ts';
import type { RunOptions } from '../runs/planning/options.ts';

/** Replaces `local` with no name by the default local model, so that records name the real one. */
export async function withDefaultModel(
  source: ModelSource,
  { models = {} }: Pick<RunOptions, 'models'>,
  context: SetupContext,
): Promise<ModelSource> {
  if ((source !== 'local' && source !== 'local:') || Object.hasOwn(models, source)) return source;
  const { chooseDefaultLocalModel } = await import('../models/local/local-model.ts');
  return `local:${await chooseDefaultLocalModel(context)}`;
}
