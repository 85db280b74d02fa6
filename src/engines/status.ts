import { existsSync } from 'node:fs';
import type { SetupContext } from '../core/notices.ts';
import { converterEngine } from './converter.ts';
import { engineFolder } from './engine.ts';
import { llamaEngine } from './llama.ts';
import { onnxEngine } from './onnx.ts';
import { wandbEngine } from './wandb.ts';
import { workerEngine } from './worker.ts';

export interface EngineStatus {
  name: string;
  version: string;
  installed: boolean;
  folder: string;
}

/** Each engine, and whether it is in the cache. It reads only the disk. */
export function engineStatus(env: SetupContext['env']): EngineStatus[] {
  return [llamaEngine, converterEngine, onnxEngine, workerEngine, wandbEngine].map((engine) => {
    const folder = engineFolder(engine, env);
    return { name: engine.name, version: engine.version, installed: existsSync(folder), folder };
  });
}
