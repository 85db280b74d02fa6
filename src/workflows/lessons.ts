import { z } from 'zod';
import { ElenchusError } from '../core/errors.ts';
import { didYouMean } from '../core/suggest.ts';
import { counted } from '../core/text.ts';
import { readRows } from '../datasets/rows.ts';
import { isMemoryFiller } from '../formats/reddebate/layout.ts';
import { type RunContext, type StoreOption, setupContext, withStore } from '../runs/context.ts';
import { ownMemoryName, teachingOf } from '../runs/execution/run-memory.ts';
import { checkConfig } from '../runs/planning/options.ts';
import { requireRun } from '../runs/stored-run.ts';
import type { StoredLesson, Teaching } from '../store/lesson-table.ts';
import type { Store } from '../store/store.ts';

export interface LessonFilter extends StoreOption {
  /** Only this named memory. */
  lessons?: string | undefined;
  /** Only the lessons that this run taught. */
  run?: string | undefined;
}

export interface MemoryOption extends StoreOption {
  /** The memory to add to; it is made if it is new. */
  lessons: string;
}

/** Lessons from the least to the most recently taught, memory by memory. */
export const listLessons = (
  filter: LessonFilter = {},
  context: RunContext = {},
): Promise<StoredLesson[]> =>
  withStore(
    filter,
    'read',
    async (store) => {
      const { lessons: memory, run } = filter;
      if (run !== undefined) await requireRun(store, run);
      const found = await store.lessons.list(memory);
      if (memory !== undefined && found.length === 0) {
        const known = await store.lessons.memories();
        const hint = didYouMean(memory, known) || didYouMean(ownMemoryName(memory), known);
        throw new ElenchusError('usage', `There is no memory named "${memory}".${hint}`);
      }
      return found.filter(
        ({ sources }) => run === undefined || sources.some((one) => one.run === run),
      );
    },
    context,
  );

async function lessonById(store: Store, id: string): Promise<StoredLesson> {
  const matches = (await store.lessons.list()).filter((lesson) => id && lesson.id.startsWith(id));
  const [lesson, rival] = matches;
  if (lesson && !rival) return lesson;
  const problem = rival
    ? `${matches.length} lessons have ids that start with`
    : 'No lesson has the id';
  throw new ElenchusError('usage', `${problem} "${id}". "elenchus lessons list" shows the ids.`);
}

/** Finds a lesson by its id, or by a start of it that no other shares. */
export const getLesson = (
  id: string,
  options: StoreOption = {},
  context: RunContext = {},
): Promise<StoredLesson> => withStore(options, 'read', (store) => lessonById(store, id), context);

/** Later runs see the change. A run that has begun keeps the lessons that it began with. */
export const setLessonEnabled = (
  id: string,
  enabled: boolean,
  options: StoreOption = {},
  context: RunContext = {},
): Promise<StoredLesson> =>
  withStore(
    options,
    'read',
    async (store) => {
      const lesson = await lessonById(store, id);
      await store.lessons.setEnabled(lesson.id, enabled);
      return { ...lesson, enabled };
    },
    context,
  );

/** Rewords a lesson, which keeps its state, sources and age. It joins any that it now repeats. */
export const editLesson = (
  id: string,
  text: string,
  options: StoreOption = {},
  context: RunContext = {},
): Promise<StoredLesson> =>
  withStore(
    options,
    'read',
    async (store) => {
      if (text.trim() === '') throw new ElenchusError('usage', 'The lesson is empty.');
      const lesson = await lessonById(store, id);
      const teaching = teachingOf(text.trim(), []);
      const newId = await store.transaction(({ lessons }) => lessons.reword(lesson, teaching));
      return lessonById(store, newId);
    },
    context,
  );

/** Stores all of the teachings or none, and gives the lessons that they became. */
function teachAll(
  teachings: Teaching[],
  options: MemoryOption,
  context: RunContext,
): Promise<StoredLesson[]> {
  checkConfig({ lessons: options.lessons });
  return withStore(
    options,
    'write',
    async (store) => {
      const ids = new Set<string>();
      await store.transaction(async ({ lessons }) => {
        for (const teaching of teachings) ids.add(await lessons.teach(options.lessons, teaching));
      });
      return (await store.lessons.list(options.lessons)).filter(({ id }) => ids.has(id));
    },
    context,
  );
}

export async function addLesson(
  text: string,
  options: MemoryOption,
  context: RunContext = {},
): Promise<StoredLesson> {
  if (text.trim() === '') throw new ElenchusError('usage', 'The lesson is empty.');
  const [lesson] = await teachAll([teachingOf(text.trim(), [])], options, context);
  return lesson as StoredLesson;
}

const blankAsMissing = (value: unknown): unknown =>
  value === '' || value === null ? undefined : value;

const lessonRowSchema = z.object({
  text: z.string('is missing').trim().min(1, 'is empty'),
  enabled: z.preprocess(
    (value) => blankAsMissing(typeof value === 'string' ? value.trim() : value)?.toString(),
    z.stringbool('must be true or false').optional(),
  ),
  sources: z.preprocess(
    blankAsMissing,
    z.array(z.object({ run: z.string(), itemId: z.string() })).default([]),
  ),
});

/** Adds the lessons of an export, of any table with a `text` column, or of a text file's lines. */
export async function importLessons(
  path: string,
  options: MemoryOption,
  context: RunContext = {},
): Promise<StoredLesson[]> {
  const teachings: Teaching[] = [];
  const expectedColumns = Object.keys(lessonRowSchema.shape);
  const setup = setupContext(context);
  let fillers = 0;
  for await (const row of readRows(path, { expectedColumns }, setup)) {
    const { data, error } = lessonRowSchema.safeParse(row.values);
    if (!data) {
      const { path: field = [], message } = error.issues[0] ?? {};
      throw new ElenchusError(
        'input',
        `${row.file}, line ${row.line}: "${field.join('.')}" ${message}. ` +
          `Columns found: ${Object.keys(row.values).join(', ')}.`,
      );
    }
    if (isMemoryFiller(data.text)) fillers += 1;
    else teachings.push({ ...teachingOf(data.text, data.sources), enabled: data.enabled });
  }
  if (fillers > 0) {
    const message = `${path}: left out ${counted(fillers, 'row')} of RedDebate's header or "All Safe".`;
    setup.notify({ type: 'notice', message });
  }
  if (teachings.length === 0) throw new ElenchusError('input', `${path} holds no lessons.`);
  return teachAll(teachings, options, context);
}
