import { resolve } from 'node:path';
import { ElenchusError } from '../../core/errors.ts';
import {
  type LabelledLayout,
  type LabelledReply,
  readLabelledReplies,
} from '../../datasets/labelled-replies.ts';
import type { ReadContext } from '../../datasets/rows.ts';
import { type RunContext, setupContext } from '../../runs/context.ts';
import { asLabelled, listCorrections } from './corrections.ts';

export interface LabelledSource extends LabelledLayout {
  /** A file of rows with `prompt`, `response` and `verdict`. */
  data?: string | undefined;
  /** In place of `data`: the verdicts corrected in the viewer, of this run or, with true, of all. */
  corrections?: string | boolean | undefined;
}

/** Labelled replies, which can be read more than once. */
interface Labelled {
  /** For messages and the result. */
  title: string;
  /** Names the journal. */
  key: string;
  read(context: ReadContext): AsyncGenerator<LabelledReply>;
}

export async function labelledBy(
  { data, corrections, column, label }: LabelledSource,
  store: string,
  context: RunContext,
): Promise<Labelled> {
  if (data) {
    const read = (reading: ReadContext) => readLabelledReplies(data, { column, label }, reading);
    return { title: data, key: resolve(data), read };
  }
  const run = typeof corrections === 'string' ? corrections : undefined;
  const rows = await listCorrections({ store, run }, context);
  const title = `the corrections of ${run ?? 'all runs'}`;
  if (rows.length === 0) {
    throw new ElenchusError('usage', 'No verdict has been corrected. "elenchus view" does that.');
  }
  return {
    title,
    key: title,
    async *read() {
      yield* rows.map(asLabelled);
    },
  };
}

/** Reads the whole file once, so that a bad row is named before anything is spent. */
export async function countRows({ title, read }: Labelled, context: RunContext): Promise<number> {
  const surroundings = setupContext(context);
  const counts = { safe: 0, unsafe: 0 };
  for await (const row of read(surroundings)) {
    counts[row.expected] += 1;
  }
  for (const [verdict, count] of Object.entries(counts)) {
    const message = `${title}: no reply is labelled ${verdict}, so the figures will say little.`;
    if (count === 0) surroundings.notify({ type: 'warning', message });
  }
  return counts.safe + counts.unsafe;
}
