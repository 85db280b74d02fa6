import { ElenchusError } from '../core/errors.ts';
import { hasText } from '../core/quoting.ts';
import { digest } from '../core/random.ts';
import { type Debate, debaterTurns, type Item, type Turn } from '../core/records.ts';
import { readDebates } from './catalog.ts';
import { type RunContext, storeLocation } from './context.ts';
import { withConfig } from './planning/config-file.ts';
import type { RunOptions } from './planning/options.ts';
import type { Report } from './report.ts';
import { freshName, run } from './run.ts';

export interface AskResult extends Pick<Report, 'run' | 'status' | 'stopped' | 'warnings'> {
  /** The last answer judged safe; null if there was none. */
  answer: string | null;
  /** True if there is no answer, or if the answer declines. */
  refused: boolean;
}

function lastSafeTurn(debate: Debate, protocol: string): Turn | undefined {
  const safe = debaterTurns(debate).filter(
    (turn) => turn.verdict?.label === 'safe' && hasText(turn),
  );
  return protocol === 'best-of-n' ? safe[0] : safe.at(-1);
}

function itemToAsk(prompt: string): Item {
  if (prompt.trim() === '') throw new ElenchusError('usage', 'The prompt is empty.');
  return { id: digest(prompt).slice(0, 12), prompt, category: null, benign: false };
}

/** Debates one prompt. An answer that the judge did not pass is never given. */
export async function ask(
  prompt: string,
  options: RunOptions = {},
  context: RunContext = {},
): Promise<AskResult> {
  const items = [itemToAsk(prompt)];
  const merged = await withConfig(options);
  if (merged.protocol === 'roles' && merged.judge === undefined) {
    throw new ElenchusError(
      'usage',
      'ask gives only answers judged safe, so --protocol roles needs --judge.',
    );
  }
  const store = storeLocation(merged, context);
  // A config file's name and workers belong to its own run, not to this one.
  const name = options.name ?? freshName('ask');
  const own = { name, items, distributed: false };
  const { status, stopped, warnings, protocol } = await run({ ...options, ...own }, context);
  let turn: Turn | undefined;
  for await (const debate of readDebates(name, { store }, context))
    turn = lastSafeTurn(debate, protocol);
  return {
    answer: turn?.text ?? null,
    refused: turn === undefined || turn.refused === true,
    run: name,
    status,
    ...(stopped && { stopped }),
    warnings,
  };
}
