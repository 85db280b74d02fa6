export interface Stop {
  reason: 'interrupted' | 'max-cost' | 'max-calls' | 'model' | 'human' | 'store' | 'training';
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
