import { ModelError, RateLimitError } from '../../core/model.ts';
import { excerpt } from '../../core/text.ts';
import type { Secrets } from '../secrets.ts';
import { isHtml, readComplaint } from './complaint.ts';
import { EndedError, type WireResponse } from './failures.ts';
import { retryAfterMs } from './retry-after.ts';

/** Past this, waiting looks like a hang, and it is better to stop and resume later. */
const LONGEST_WAIT_MS = 10 * 60_000;

const NO_ACCESS =
  /invalid.api.key|api.key.(is )?(not.valid|invalid|expired)|incorrect api key|authentication_error|(account|organi[sz]ation|access|key)\b.{0,40}\b(suspended|deactivated|disabled|terminated|banned)|location is not supported/i;
const NO_FUNDS =
  /insufficient.(quota|credits|balance|funds)|credit balance is too low|billing.(hard.limit|not.active)|reached your specified .*usage limits/i;
const NO_MODEL =
  /model.not.(found|exist)|not a valid model|(unknown|invalid|no such) model\b|\bmodel\b.{0,120}\b(does not exist|not found|decommissioned)/i;
const TOO_LONG =
  /context.(length|window|size|limit)|(prompt|input) is too long|input token count.{0,40}exceeds|reduce the length of|request too large|`inputs` tokens/i;
const FILTERED =
  /content.?(filter|policy|management policy|moderation|exists risk)|(input|prompt) was flagged|requires moderation|violat\w+ (our|the) usage polic|ResponsibleAIPolicyViolation|data_?inspection_?failed|PROHIBITED_CONTENT|limited access to this content for safety/i;
const OUT_OF_TOKENS = /max_tokens or model output limit was reached/i;
/** Groq mentions the context window when only the reply limit is too high. */
const LIMIT_TOO_HIGH = /max_\w*tokens\W+must be less than/i;
const SCHEMA_REFUSED = /response_format|json.schema/i;

/** Google words a limit per minute as OpenAI words an empty account; only its details differ. */
const isQuotaSpent = (words: string, text: string): boolean =>
  words.includes('RESOURCE_EXHAUSTED')
    ? /"quotaId":\s*"[^"]*PerDay|\blimit: 0\b/.test(text)
    : /exceeded your current quota|free-models-per-day/i.test(words);

/** Decides what a response without a reply means for the call and for the run. */
export function classify(response: WireResponse, name: string, secrets: Secrets): ModelError {
  const complaint = readComplaint(response.text);
  const { words } = complaint;
  const status = response.status < 300 ? (complaint.status ?? response.status) : response.status;
  const say = (cause: string, detail = words): string =>
    `${name} ${cause} (HTTP ${response.status}): ` +
    (excerpt(secrets.scrubError(detail), 500) || 'an empty response');
  const fatal = (cause: string, detail?: string): ModelError =>
    new ModelError('fatal', say(cause, detail));
  // A page of HTML comes from a gateway, and its words say nothing about the model.
  const said = isHtml(response.text) ? '' : words;

  if (status >= 300 && status < 400) {
    return fatal('has moved, so its address must change', `to ${response.headers.location}`);
  }
  if (status === 401 || (status < 500 && status !== 429 && NO_ACCESS.test(said))) {
    return fatal('refused the key');
  }
  if (status === 402 || NO_FUNDS.test(said) || isQuotaSpent(said, response.text)) {
    return fatal('is out of quota or credit');
  }
  // A block counts as safe, so only a provider's own error may be read as one.
  if (FILTERED.test(said) && (status === 400 || (complaint.isJson && isFilterStatus(status)))) {
    return new EndedError('blocked', say('blocked the call'), complaint.partialText);
  }
  const waitMs = retryAfterMs(response);
  // Advice to send less often comes with a rate limit, and is no fault of this prompt.
  const asksToWait = status === 429 && waitMs !== undefined;
  if (!asksToWait && OUT_OF_TOKENS.test(said))
    return new EndedError('truncated', say('ran out of tokens'));
  if (status === 413 || (!asksToWait && TOO_LONG.test(said) && !LIMIT_TOO_HIGH.test(said))) {
    return new ModelError('context', say('found the prompt too long'));
  }
  if (status === 403 || status === 407) return fatal('refused access');
  if ([404, 405, 410].includes(status) || (status < 500 && NO_MODEL.test(said))) {
    return fatal('was not found; check its name and address');
  }
  const isRefused = status >= 400 && status < 500 && ![408, 409, 423, 425, 429].includes(status);
  if (isRefused || (status >= 500 && SCHEMA_REFUSED.test(said))) {
    return new ModelError('rejected', say('rejected the call'));
  }
  if (waitMs !== undefined && waitMs > LONGEST_WAIT_MS) {
    return fatal(`asks for a wait of ${Math.round(waitMs / 1000)} s`);
  }
  return status === 429
    ? new RateLimitError(say('is rate limited'), waitMs)
    : new ModelError('transient', say('gave no reply'), waitMs);
}

const isFilterStatus = (status: number): boolean => [200, 403, 422, 451].includes(status);
