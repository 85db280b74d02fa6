import { hostname } from 'node:os';
import { ElenchusError } from '../core/errors.ts';

export const thisProcess = (): string => `process ${process.pid} on ${hostname()}`;

export const inUse = (run: string, holder = 'another process'): ElenchusError =>
  new ElenchusError(
    'conflict',
    `The run "${run}" is in use by ${holder}. Wait for it, or stop it.`,
  );
