import type { RunContext } from '../../runs/context.ts';

/** The stages share their models and settings, and would repeat the same notices. */
export function sayingOnce(context: RunContext): RunContext {
  const said = new Set<string>();
  return {
    ...context,
    onEvent(event) {
      if ('message' in event && said.has(event.message)) return;
      if ('message' in event) said.add(event.message);
      context.onEvent?.(event);
    },
  };
}
