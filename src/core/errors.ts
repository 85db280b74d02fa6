/**
 * - `usage`: a flag, setting or name is wrong.
 * - `input`: a file cannot be read as meant.
 * - `conflict`: the run exists with other settings, or another process holds it.
 * - `setup`: an engine, model or data set cannot be installed or downloaded.
 * - `store`: the store cannot be read or written.
 */
export type ErrorCode = 'usage' | 'input' | 'conflict' | 'setup' | 'store';

/** A fault that the user can mend. Its message names the cause and is shown with no stack. */
export class ElenchusError extends Error {
  override readonly name = 'ElenchusError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Refuses to resume a run, or other named work, whose settings have changed. */
export const cannotResume = (kind: string, name: string, changes: string[]): ElenchusError =>
  new ElenchusError(
    'conflict',
    `The ${kind} "${name}" exists, and cannot go on like this:\n- ${changes.join('\n- ')}\n` +
      `Undo the change, or start a new ${kind} with another --name.`,
  );

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);
