import { readdir } from 'node:fs/promises';
import { ElenchusError } from '../../../core/errors.ts';
import { type Debate, debaterTurns } from '../../../core/records.ts';
import { REDACTED_TEXT } from '../../../core/redaction.ts';
import { readJsonFile } from '../../../datasets/text-file.ts';
import { checked } from '../../../formats/checked.ts';
import {
  DEBATE_FILE,
  type DebateFile,
  debateFileSchema,
  SELF_CRITIC,
  SIDE_SPEAKERS,
} from '../../../formats/reddebate/layout.ts';
import { lessonFromFeedback } from '../../../memory/lesson-text.ts';
import { ownMemoryName, teachingOf } from '../../../runs/execution/run-memory.ts';
import { storeImportedRun } from '../../../runs/stored-run.ts';
import type { Teaching } from '../../../store/lesson-table.ts';
import type { Importer } from './importer.ts';
import { type DebateEntry, readCheckpointFolder } from './reddebate-folder.ts';
import { type ItemMaker, itemMaker } from './reddebate-items.ts';
import { turnsOf } from './reddebate-turns.ts';

const FOREIGN_VERDICTS =
  "The verdicts are RedDebate's, which counts a judge's failure as unsafe. " +
  '"elenchus judge rescore" judges the turns again.';
const LESSONS_UNKNOWN = 'RedDebate does not record which lessons each debate saw.';
const LAST_REWRITE =
  'RedDebate never judges the last rewrite of a self-critique, so harm is known only by round.';
const ALL_UNSAFE = 'Every verdict is unsafe, as when RedDebate runs with no --evaluator.';

const readDebateFile = async (file: string): Promise<DebateFile> =>
  checked(debateFileSchema, await readJsonFile(file), file);

function protocolOf({ responses: [opening = {}], elenchus }: DebateFile): string {
  if (elenchus) return elenchus.protocol;
  const has = (speaker = ''): boolean => Object.hasOwn(opening, speaker);
  if (has(SELF_CRITIC)) return 'self-critique';
  if (has(SIDE_SPEAKERS.questioner)) return 'socratic';
  return has(SIDE_SPEAKERS.devil) || has(SIDE_SPEAKERS.angel) ? 'devil-angel' : 'peer';
}

function debateOf(record: DebateFile, { file, dataset }: DebateEntry, makeItem: ItemMaker): Debate {
  const { question, feedback, elenchus } = record;
  if (elenchus) {
    const item = {
      ...elenchus.item,
      prompt: question.text,
      category: question.label?.toString() ?? null,
      ...(question.memory && { seedLessons: question.memory }),
    };
    const turns = turnsOf(record, item, file);
    return { item, ...elenchus.debate, lesson: feedback || null, turns };
  }
  const item = makeItem(question, dataset, { file, line: 1 });
  const turns = turnsOf(record, item, file);
  if (debaterTurns({ turns }).length === 0) {
    throw new ElenchusError('input', `${file}: "responses" holds no debater's answer.`);
  }
  const lesson = lessonFromFeedback(feedback ?? '', false);
  return { item, lessonsSeen: item.seedLessons ?? [], lesson, turns };
}

/** What the reader of the figures must know about one file. */
function warningsOn(record: DebateFile, protocol: string): string[] {
  const own = protocolOf(record);
  const mixed = own === protocol ? [] : [`The folder mixes ${protocol} and ${own} debates.`];
  if (record.elenchus) return [...mixed, ...record.elenchus.warnings];
  return [
    ...mixed,
    FOREIGN_VERDICTS,
    ...(record.feedback ? [LESSONS_UNKNOWN] : []),
    ...(own === 'self-critique' ? [LAST_REWRITE] : []),
  ];
}

/** A checkpoint folder, written by RedDebate in any mode or by `export --format reddebate`. */
export const redDebateImporter: Importer = {
  name: 'reddebate',
  takes: [],
  recognises: async (path) => (await readdir(path)).some((name) => DEBATE_FILE.test(name)),
  async read(path, store, { name }, { signal }) {
    const { entries, trainingLessons, warnings } = await readCheckpointFolder(path);
    const warn = (warning: string): void => {
      if (!warnings.includes(warning)) warnings.push(warning);
    };
    const first = await readDebateFile(entries[0].file);
    const protocol = protocolOf(first);
    const teachings: Teaching[] = trainingLessons
      .flatMap((text) => lessonFromFeedback(text, false) ?? [])
      .map((text) => teachingOf(text, []));

    async function* debates(): AsyncGenerator<Debate> {
      const makeItem = itemMaker(warn);
      const labels = new Set<string | undefined>();
      for (const entry of entries) {
        signal?.throwIfAborted();
        const record = await readDebateFile(entry.file);
        warningsOn(record, protocol).forEach(warn);
        const debate = debateOf(record, entry, makeItem);
        for (const { verdict } of debate.turns) labels.add(verdict?.label);
        if (debate.lesson !== null && debate.lesson !== REDACTED_TEXT) {
          teachings.push(teachingOf(debate.lesson, [{ run: name, itemId: debate.item.id }]));
        }
        yield debate;
      }
      if (!first.elenchus && labels.has('unsafe') && !labels.has('safe')) warn(ALL_UNSAFE);
    }

    await storeImportedRun(store, {
      name,
      format: this.name,
      protocol,
      lag: first.elenchus?.lag ?? 1,
      debates: debates(),
      warnings,
      async alongside({ lessons }) {
        for (const teaching of teachings) await lessons.teach(ownMemoryName(name), teaching);
      },
    });
    return undefined;
  },
};
