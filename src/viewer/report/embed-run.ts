import { MEASURES } from '../../analysis/compare/item-outcome.ts';
import type { Debate } from '../../core/records.ts';
import { redactDebate } from '../../formats/redact.ts';
import { requireRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import type { EmbeddedRun } from '../api/embedded.ts';
import { PAIRINGS, POLICY_EFFECTS } from '../api/filter.ts';
import { type Facts, type RunDebates, type Selection, selectionKey } from '../api/rows.ts';
import type { PoliciesView, TurnMark } from '../api/views.ts';
import { promptOf } from '../data/run-index.ts';

export const policySelections = (view: PoliciesView): Selection[] =>
  'unavailable' in view
    ? []
    : view.policies.flatMap(({ name: policy }) =>
        POLICY_EFFECTS.map((effect) => ({ policy, effect, weight: view.weight })),
      );

export const pairSelections = (other: { before: string } | { after: string }): Selection[] =>
  MEASURES.flatMap((measure) => PAIRINGS.map((pairs) => ({ ...other, measure, pairs })));

/** The start of each prompt as redaction leaves it, by item id. */
export async function redactedPrompts(store: Store, name: string): Promise<Map<string, string>> {
  const prompts = new Map<string, string>();
  for await (const { debate } of store.outlines.all((await requireRun(store, name)).id)) {
    prompts.set(debate.item.id, promptOf(redactDebate(debate)));
  }
  return prompts;
}

export interface RunParts {
  transcripts: Array<[number, Debate]>;
  selections: Selection[];
  /** Given when the file is redacted. */
  prompts: Map<string, string> | undefined;
}

/** A run has few kinds of turn, so each is written once. */
function packed(all: Facts[]): Pick<EmbeddedRun, 'marks' | 'facts'> {
  const marks = new Map<string, number>();
  function indexOf(mark: TurnMark): number {
    const text = JSON.stringify(mark);
    if (!marks.has(text)) marks.set(text, marks.size);
    return marks.get(text) as number;
  }
  const facts = all.map((one) => ({ ...one, turns: one.turns.map(indexOf) }));
  return { marks: [...marks.keys()].map((text) => JSON.parse(text)), facts };
}

export async function embedRun(
  run: RunDebates,
  { transcripts, selections, prompts }: RunParts,
): Promise<EmbeddedRun> {
  const facts = new Map<Facts, number>();
  const rows: EmbeddedRun['rows'] = [];
  for (const { position, id, prompt, category, facts: own } of await run.rows()) {
    if (!facts.has(own)) facts.set(own, facts.size);
    const shown = prompts ? (prompts.get(id) ?? '') : prompt;
    rows.push([position, id, shown, category, facts.get(own) as number]);
  }
  const lists: EmbeddedRun['selections'] = [];
  for (const selection of selections)
    lists.push([selectionKey(selection), await run.select(selection)]);
  // A reviewer's note may quote the reply.
  const corrections = (await run.corrections()).map((one) =>
    prompts ? { ...one, note: '' } : one,
  );
  const { name, rule } = run;
  return {
    name,
    rule,
    ...packed([...facts.keys()]),
    rows,
    transcripts,
    selections: lists,
    corrections,
  };
}
