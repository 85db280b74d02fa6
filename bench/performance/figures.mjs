const BOUNDS = {
  atMost: { words: 'at most', holds: (value, bound) => value <= bound },
  under: { words: 'under', holds: (value, bound) => value < bound },
  atLeast: { words: 'at least', holds: (value, bound) => value >= bound },
};

/**
 * Prints a figure beside its target, and tells whether it holds. A figure is
 * `{label, value, detail?}` with one of `atMost`, `under` and `atLeast`.
 */
export function check(figure) {
  const { label, value, detail } = figure;
  const kind = Object.keys(BOUNDS).find((name) => name in figure);
  const { words, holds } = BOUNDS[kind];
  const isMet = holds(value, figure[kind]);
  const shown = value.toFixed(value < 100 ? 2 : 0);
  console.log(`  ${isMet ? 'ok  ' : 'MISS'}  ${label}: ${shown} (${words} ${figure[kind]})`);
  if (detail) console.log(`        ${detail}`);
  return isMet;
}
