import { isLocalSpec } from './spec.ts';

const SMALL_PARAMETERS = 3e9;

/** The parameter count that a name such as `qwen3:0.6b` or `SmolLM2-360M` states, if any. */
function parametersInName(spec: string): number | null {
  // Millions need two digits, since "1m" is a context length.
  const match = /(?<![a-z\d.])(?:(\d+(?:\.\d+)?)b|(\d{2,3})m)(?![a-z\d])/i.exec(spec);
  if (!match) return null;
  return match[1] ? Number(match[1]) * 1e9 : Number(match[2]) * 1e6;
}

/** A model whose name gives no size counts as small only if it runs in this process. */
export function isSmallByName(spec: string): boolean {
  const parameters = parametersInName(spec);
  return parameters === null ? isLocalSpec(spec) : parameters < SMALL_PARAMETERS;
}
