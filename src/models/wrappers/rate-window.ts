export interface Rates {
  requestsPerMinute?: number;
  tokensPerMinute?: number;
}

/** What was sent to an endpoint lately, as JSON of at most 62 rows. */
export interface RateWindow {
  sent: Array<[second: number, requests: number, tokens: number]>;
  pausedUntilMs: number;
}

/** What one process has to tell the others and to ask, in one update. */
export interface RateUpdate {
  /** Real usage less what was set aside, by the second in which the call was sent. */
  corrections: Array<[second: number, tokens: number]>;
  pauseMs: number;
  /** The tokens of each call that wants to go, in order. */
  asks: number[];
}

export interface Ruling {
  /** How many of the asks, from the first on, may go now. */
  granted: number;
  second: number;
  /** Why the next may not, and the longest that this can last. */
  held?: { by: keyof Rates | 'pause'; ms: number };
}

/** A minute, the second that a row spans, and one for calls that take longer to arrive than others. */
const COUNTED_SECONDS = 62;

/** How long until the rows have at most `most` in a column. */
function msUntilAtMost(
  sent: RateWindow['sent'],
  column: 1 | 2,
  most: number,
  nowMs: number,
): number {
  let total = 0;
  const newestTooMany = sent.findLast((row) => {
    total += row[column];
    return total > most;
  });
  return newestTooMany ? (newestTooMany[0] + COUNTED_SECONDS) * 1000 - nowMs : 0;
}

/**
 * Takes in an update and rules on its asks. Nothing is held on a process's behalf beyond the rows,
 * which expire, so one that dies blocks no other.
 */
export function ruleOn(
  { corrections, pauseMs, asks }: RateUpdate,
  { requestsPerMinute = Infinity, tokensPerMinute = Infinity }: Rates,
  before: RateWindow | undefined,
  nowMs: number,
): { state: RateWindow; result: Ruling } {
  const second = Math.floor(nowMs / 1000);
  const sent: RateWindow['sent'] = [];
  let requests = 0;
  let tokens = 0;
  for (const [at, rowRequests, setAside] of before?.sent ?? []) {
    if (at + COUNTED_SECONDS <= second) continue;
    let rowTokens = setAside;
    for (const [sentAt, change] of corrections) if (sentAt === at) rowTokens += change;
    sent.push([at, rowRequests, rowTokens]);
    requests += rowRequests;
    tokens += rowTokens;
  }
  const pausedUntilMs = Math.max(before?.pausedUntilMs ?? 0, pauseMs > 0 ? nowMs + pauseMs : 0);
  const state = { sent, pausedUntilMs };

  const holdOn = (ask: number): Ruling['held'] => {
    if (pausedUntilMs > nowMs) return { by: 'pause', ms: pausedUntilMs - nowMs };
    if (requests + 1 > requestsPerMinute) {
      return { by: 'requestsPerMinute', ms: msUntilAtMost(sent, 1, requestsPerMinute - 1, nowMs) };
    }
    if (tokens + ask > tokensPerMinute) {
      return { by: 'tokensPerMinute', ms: msUntilAtMost(sent, 2, tokensPerMinute - ask, nowMs) };
    }
    return undefined;
  };
  // A clock that steps back adds to the newest row, so that the rows stay in order.
  const row = Math.max(second, sent.at(-1)?.[0] ?? second);
  for (const [granted, ask] of asks.entries()) {
    const held = holdOn(ask);
    if (held) return { state, result: { granted, second: row, held } };
    if (sent.at(-1)?.[0] !== row) sent.push([row, 0, 0]);
    const newest = sent.at(-1) as RateWindow['sent'][number];
    newest[1] += 1;
    newest[2] += ask;
    requests += 1;
    tokens += ask;
  }
  return { state, result: { granted: asks.length, second: row } };
}
