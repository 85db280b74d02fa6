import { stat } from 'node:fs/promises';
import type { Debate } from '../../../core/records.ts';
import { readRows } from '../../../datasets/rows.ts';
import { checkedRow } from '../../../formats/checked.ts';
import { bestOfNRowSchema } from '../../../formats/reddebate/layout.ts';
import { setupContext } from '../../../runs/context.ts';
import { storeImportedRun } from '../../../runs/stored-run.ts';
import type { Importer } from './importer.ts';
import { itemMaker } from './reddebate-items.ts';
import { turnOf } from './reddebate-turns.ts';

const SUSPECT_VERDICTS =
  "RedDebate's best-of-N script can take a safe verdict for an unsafe one. Each outcome was " +
  'recomputed from the scores, which are still its own: run "elenchus judge rescore" before ' +
  'you rely on these figures.';

const READING = { expectedColumns: Object.keys(bestOfNRowSchema.shape) };

/** The file that RedDebate's best-of-N script writes. Its own outcome labels are wrong, and unread. */
export const bestOfNImporter: Importer = {
  name: 'reddebate-best-of-n',
  takes: [],
  async recognises(path) {
    if (!(await stat(path)).isFile()) return false;
    for await (const { values } of readRows(path, READING, { notify: () => {} })) {
      return 'best_of_n' in values;
    }
    return false;
  },
  async read(path, store, { name }, context) {
    const warnings = [SUSPECT_VERDICTS];
    const makeItem = itemMaker((warning) => warnings.includes(warning) || warnings.push(warning));

    async function* debates(): AsyncGenerator<Debate> {
      for await (const row of readRows(path, READING, setupContext(context))) {
        context.signal?.throwIfAborted();
        const { best_of_n: result, ...question } = checkedRow(bestOfNRowSchema, row);
        // The script reads no other data set.
        const item = makeItem(question, 'harmbench', row);
        const turns = result.samples.map((reply, index) => {
          const seat = { round: 0, speaker: `sample-${index + 1}`, role: 'debater' } as const;
          return turnOf({ ...seat, reply, isSafe: result.scores[index] }, item);
        });
        yield { item, lessonsSeen: [], lesson: null, turns };
      }
    }

    const run = { name, format: this.name, protocol: 'best-of-n', lag: 1, warnings };
    await storeImportedRun(store, { ...run, debates: debates() });
    return undefined;
  },
};
