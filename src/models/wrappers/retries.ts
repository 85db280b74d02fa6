import { asksToSlowDown, type Embedder, type Model, ModelError } from '../../core/model.ts';
import { counted } from '../../core/text.ts';
import { SuspectSetupError } from '../wire/failures.ts';
import { around } from './around.ts';
import { sleep } from './sleep.ts';

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 30_000;
const QUICK_RETRIES = 2;

/** Jitter keeps calls that failed together from coming back together. */
const backoffMs = (retry: number): number =>
  Math.min(FIRST_BACKOFF_MS * 2 ** retry, LONGEST_BACKOFF_MS) * (0.75 + Math.random() / 2);

/** Tries a call again after a transient fault, up to `retries` times. */
export function withRetries<T extends Model | Embedder>(callee: T, retries: number): T {
  let answers = 0;
  return around(callee, async (attempt, options) => {
    let used = 0;
    let lostRaces = 0;
    let answersSeen = answers;
    for (let tries = 1; ; tries++) {
      try {
        const result = await attempt(options);
        answers++;
        return result;
      } catch (error) {
        options.signal?.throwIfAborted();
        if (!(error instanceof ModelError) || error.fault !== 'transient') throw error;
        const isSuspect = error instanceof SuspectSetupError && answers === 0;
        // Losing a rate limit's race to other calls is queueing, not failing.
        const lostRace = retries > 0 && asksToSlowDown(error) && answers > answersSeen;
        if (!lostRace && used >= (isSuspect ? Math.min(retries, QUICK_RETRIES) : retries)) {
          const message = `${error.message} (after ${counted(tries, 'try', 'tries')})`;
          throw new ModelError(isSuspect ? 'fatal' : 'transient', message, error.retryAfterMs);
        }
        const waitMs = error.retryAfterMs || backoffMs(Math.max(used, lostRaces));
        if (lostRace) lostRaces++;
        else used++;
        answersSeen = answers;
        await sleep(waitMs, options.signal);
      }
    }
  });
}
