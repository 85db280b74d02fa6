import { ElenchusError } from '../../core/errors.ts';

export interface Stop {
  reason:
    | 'interrupted'
    | 'max-cost'
    | 'max-calls'
    | 'model'
    | 'human'
    | 'store'
    | 'training'
    | 'worker';
  message: string;
}

/** Ends a run early. What has finished is kept, and the run can be resumed. */
export class RunStopped extends Error {
  override readonly name = 'RunStopped';
  readonly reason: Stop['reason'];

  constructor(reason: Stop['reason'], message: string) {
    super(message);
    this.reason = reason;
  }
}

/** Throws any cause that is a fault of ours. */
export function asStop(cause: unknown): Stop {
  if (cause instanceof RunStopped) return { reason: cause.reason, message: cause.message };
  if (!(cause instanceof ElenchusError)) throw cause;
  return { reason: cause.code === 'store' ? 'store' : 'model', message: cause.message };
}
