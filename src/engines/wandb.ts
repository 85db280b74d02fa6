import { join } from 'node:path';
import type { SetupContext } from '../core/notices.ts';
import { type Engine, ensureEngine } from './engine.ts';
import { checkPython, createEmptyVenv, interpreterWith, pipInstall, venvPython } from './python.ts';

const VERSION = '0.31.0';

/** Apart from the worker, so that logging a run needs no PyTorch. */
export const wandbEngine: Engine = {
  name: 'wandb',
  version: VERSION,
  pins: VERSION,
  size: '110 MB',
  async install(folder, context) {
    const venv = join(folder, 'venv');
    await checkPython(context);
    await createEmptyVenv(venv, context);
    await pipInstall(venv, [`wandb==${VERSION}`], context);
  },
};

/** An interpreter with the official client: ELENCHUS_PYTHON if it has one. */
export async function ensureWandbPython(context: SetupContext): Promise<string> {
  const own = context.env.ELENCHUS_PYTHON ? await interpreterWith(['wandb'], context) : null;
  return own ?? venvPython(join(await ensureEngine(wandbEngine, context), 'venv'));
}
