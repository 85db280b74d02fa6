import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ElenchusError, messageOf } from '../core/errors.ts';
import { currentTraining } from '../core/former-names.ts';
import { findAdapter } from '../models/huggingface/files.ts';
import type { TrainingSettings } from './settings.ts';
import type { FinishedTraining } from './types.ts';

export const RECORD_FILE = 'training.json';

const adapterConfig = z.object({
  peft_type: z.string(),
  task_type: z.string().nullish(),
  base_model_name_or_path: z.string().nullish(),
  r: z.int().optional(),
  lora_alpha: z.number().optional(),
  target_modules: z.union([z.string(), z.string().array()]).nullish(),
});

export interface Adapter {
  folder: string;
  isReward: boolean;
  /** As its own config names it: a hub name or a folder. */
  base: string | undefined;
  /** Undefined unless it is LoRA. */
  shape: Pick<TrainingSettings, 'rank' | 'alpha' | 'targetModules'> | undefined;
}

export function readJson<T>(file: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, '')));
  } catch (cause) {
    const why = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
    throw new ElenchusError('input', `Cannot read ${file}: ${why}`, { cause });
  }
}

export function readAdapter(name: string): Adapter {
  const folder = findAdapter(name);
  const config = readJson(join(folder, 'adapter_config.json'), adapterConfig);
  const { r: rank, lora_alpha: alpha } = config;
  const targetModules = [config.target_modules ?? []].flat().sort();
  const isLora = config.peft_type === 'LORA' && rank !== undefined && alpha !== undefined;
  return {
    folder,
    isReward: config.task_type === 'SEQ_CLS',
    base: config.base_model_name_or_path || undefined,
    shape: isLora ? { rank, alpha, targetModules } : undefined,
  };
}

const finished = z.looseObject({
  status: z.literal('complete'),
  fingerprint: z.string(),
  model: z.string(),
  settings: z.looseObject({}),
  before: z.looseObject({}),
  after: z.looseObject({}),
});

/** The record of the training that wrote a folder, if Elenchus did. */
export function readTraining(folder: string): FinishedTraining | null {
  const file = join(folder, RECORD_FILE);
  return existsSync(file) ? (currentTraining(readJson(file, finished)) as FinishedTraining) : null;
}

/** The spec of the model that an adapter was trained from. */
export function baseModelOf({ folder, base }: Adapter): string {
  const model = readTraining(folder)?.model ?? (base && `huggingface:${base}`);
  if (model) return model;
  throw new ElenchusError('input', `${folder} does not name the model that it was trained from.`);
}

/** Names an adapter by its weights, wherever they lie. */
export async function adapterDigest(folder: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(join(folder, 'adapter_model.safetensors'))) {
    hash.update(chunk);
  }
  return hash.digest('hex');
}
