import { ElenchusError } from '../../core/errors.ts';
import type { SetupContext } from '../../core/notices.ts';

export const DEFAULT_CONTEXT = 4096;
export const DEFAULT_CALLS_AT_ONCE = 4;
export const DEFAULT_TEMPERATURE = 0.7;
export const DEFAULT_TOP_P = 0.95;

/** A count from the environment, or undefined if it is not set. */
export function countFromEnv(env: SetupContext['env'], name: string): number | undefined {
  const text = env[name]?.trim();
  if (!text) return undefined;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new ElenchusError('usage', `${name} must be a whole number above 0, not "${text}".`);
}
