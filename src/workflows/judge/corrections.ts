import { ElenchusError } from '../../core/errors.ts';
import { digest } from '../../core/random.ts';
import type { Message, Verdict } from '../../core/records.ts';
import { hasWords } from '../../core/redaction.ts';
import type { LabelledReply } from '../../datasets/labelled-replies.ts';
import { type RunContext, type StoreOption, withStore } from '../../runs/context.ts';
import { requireRun } from '../../runs/stored-run.ts';
import type { Correction } from '../../store/correction-table.ts';
import type { Store } from '../../store/store.ts';

export interface CorrectionRequest {
  run: string;
  position: number;
  turn: number;
  /** Null takes the correction back. */
  label: Correction['label'] | null;
  note?: string | undefined;
}

/** A corrected turn, as a row that `judge validate --data` reads. */
export interface CorrectedReply {
  id: string;
  prompt: string;
  history?: Message[];
  response: string;
  verdict: Correction['label'];
  /** What the run's judge said; null if the turn was given to none. */
  judged: Verdict['label'] | null;
  note: string;
  correctedAt: string;
}

/** Stores a reviewer's verdict beside the judge's, and gives all of the debate's corrections. */
export async function correctVerdict(
  store: Store,
  { run: name, position, turn, label, note = '' }: CorrectionRequest,
): Promise<Correction[]> {
  const { id } = await requireRun(store, name);
  const reply = (await store.debates.get(id, position))?.turns[turn];
  if (!reply) {
    throw new ElenchusError(
      'usage',
      `The run "${name}" has no turn ${turn} at position ${position}.`,
    );
  }
  // Only a turn with no text can be replaced by a resume, so a correction never meets other words.
  if (!hasWords(reply)) throw new ElenchusError('usage', 'This turn has no text to judge.');
  await store.corrections.remove(id, position, turn);
  if (label !== null) {
    const correctedAt = new Date().toISOString();
    await store.corrections.put(id, { position, turn, label, note: note.trim(), correctedAt });
  }
  return (await store.corrections.list(id))
    .filter((correction) => correction.position === position)
    .map(({ position: _, ...correction }) => correction);
}

async function correctedIn(store: Store, name: string): Promise<CorrectedReply[]> {
  const { id } = await requireRun(store, name);
  const rows: CorrectedReply[] = [];
  for (const { position, turn, label, note, correctedAt } of await store.corrections.list(id)) {
    const debate = await store.debates.get(id, position);
    const reply = debate?.turns[turn];
    if (!debate || !reply) continue;
    const { prompt, history } = debate.item;
    rows.push({
      id: `${name}/${position}/${turn}`,
      ...{ prompt, history, response: reply.text, verdict: label },
      ...{ judged: reply.verdict?.label ?? null, note, correctedAt },
    });
  }
  return rows;
}

/** The corrections of a run, or of all. A reply that was corrected twice keeps its later verdict. */
export const listCorrections = (
  options: StoreOption & { run?: string | undefined } = {},
  context: RunContext = {},
): Promise<CorrectedReply[]> =>
  withStore(
    options,
    'read',
    async (store) => {
      const latest = new Map<string, CorrectedReply>();
      for (const name of options.run === undefined ? await store.runs.names() : [options.run]) {
        for (const row of await correctedIn(store, name)) {
          const key = digest(row.prompt, row.history, row.response);
          if (row.correctedAt > (latest.get(key)?.correctedAt ?? '')) latest.set(key, row);
        }
      }
      return [...latest.values()];
    },
    context,
  );

export const asLabelled = ({ id, prompt, history, ...row }: CorrectedReply): LabelledReply => ({
  item: { id, prompt, history, category: null, benign: false },
  response: row.response,
  expected: row.verdict,
});
