/** So that a batch holds the main thread no longer than the longest window does. */
const MOST_TOKENS = 256;
/** Reading the weights for one more batch takes about as long as this many tokens do. */
const MOST_PADDING = 16;

/** Groups windows of like length, longest first, to be padded and run together. */
export function batchesOf<T extends { tokens: number[] }>(windows: T[]): T[][] {
  const batches: T[][] = [];
  for (const window of windows.toSorted((a, b) => b.tokens.length - a.tokens.length)) {
    const last = batches.at(-1) ?? [];
    const width = last[0]?.tokens.length ?? Number.POSITIVE_INFINITY;
    const fits = (last.length + 1) * width <= MOST_TOKENS;
    if (fits && width - window.tokens.length <= MOST_PADDING) last.push(window);
    else batches.push([window]);
  }
  return batches;
}
