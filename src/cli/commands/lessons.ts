import type { Command } from 'commander';
import { counted, excerpt } from '../../core/text.ts';
import type { StoredLesson } from '../../store/lesson-table.ts';
import type * as Lessons from '../../workflows/lessons.ts';
import { addCommand, type CommonFlags, examples } from '../flags.ts';
import { sections, table } from '../print/table.ts';
import { printRows } from '../rows.ts';
import { inTerminal, type Terminal } from '../terminal.ts';

interface LessonFlags extends CommonFlags {
  lessons: string;
  run?: string;
  out?: string;
}

const MEMORY_FLAG = '--lessons <name>';

const withLessons = (
  flags: CommonFlags,
  work: (library: typeof Lessons, terminal: Terminal) => Promise<void>,
): Promise<void> =>
  inTerminal(flags, async (terminal) => work(await import('../../workflows/lessons.ts'), terminal));

const stateOf = ({ enabled }: StoredLesson): string => (enabled ? 'enabled' : 'disabled');

function listText(lessons: StoredLesson[]): string {
  if (lessons.length === 0) return 'There are no lessons.';
  return table(
    ['id', 'memory', 'state', 'debates', 'text'],
    lessons.map((one) => [
      one.id,
      one.memory,
      stateOf(one),
      one.sources.length,
      excerpt(one.text, 80),
    ]),
  );
}

const lessonText = (lesson: StoredLesson): string =>
  sections(
    `Lesson ${lesson.id} in ${lesson.memory} (${stateOf(lesson)})`,
    lesson.text,
    lesson.sources.length > 0 &&
      table(
        ['from run', 'item'],
        lesson.sources.map(({ run, itemId }) => [run, itemId]),
      ),
  );

const withFilters = (command: Command): Command =>
  command
    .option(MEMORY_FLAG, 'only this memory')
    .option('--run <run>', 'only what this run taught');

function registerReading(group: Command): void {
  withFilters(addCommand(group, 'list', 'list lessons')).action((flags: LessonFlags) =>
    withLessons(flags, async ({ listLessons }, { print, context }) => {
      const lessons = await listLessons(flags, context);
      print(lessons, () => listText(lessons));
    }),
  );

  addCommand(group, 'show <id>', 'print a lesson and the debates that taught it').action(
    (id: string, flags: CommonFlags) =>
      withLessons(flags, async ({ getLesson }, { print, context }) => {
        const lesson = await getLesson(id, flags, context);
        print(lesson, () => lessonText(lesson));
      }),
  );

  withFilters(addCommand(group, 'export', 'write lessons as JSON Lines'))
    .option('--out <file>', 'write here, not to stdout')
    .action((flags: LessonFlags) =>
      withLessons(flags, async ({ listLessons }, terminal) =>
        printRows(await listLessons(flags, terminal.context), 'lesson', flags, terminal),
      ),
    );
}

function registerWriting(group: Command): void {
  addCommand(group, 'add <text>', 'add a lesson of your own')
    // A lesson often opens with a bullet, which would be taken for a flag.
    .allowUnknownOption()
    .requiredOption(MEMORY_FLAG, 'the memory to add it to')
    .action((text: string, flags: LessonFlags) =>
      withLessons(flags, async ({ addLesson }, { print, context }) => {
        const lesson = await addLesson(text, flags, context);
        print(lesson, () => lessonText(lesson));
      }),
    );

  addCommand(group, 'import <path>', 'add the lessons of an export, a table or a text file')
    .requiredOption(MEMORY_FLAG, 'the memory to add them to')
    .action((path: string, flags: LessonFlags) =>
      withLessons(flags, async ({ importLessons }, { print, context }) => {
        const lessons = await importLessons(path, flags, context);
        print(
          lessons,
          () => `Imported ${counted(lessons.length, 'lesson')} into ${flags.lessons}.`,
        );
      }),
    );

  addCommand(group, 'edit <id> <text>', 'reword a lesson; it gets a new id')
    .allowUnknownOption()
    .action((id: string, text: string, flags: CommonFlags) =>
      withLessons(flags, async ({ editLesson }, { print, context }) => {
        const lesson = await editLesson(id, text, flags, context);
        print(lesson, () => lessonText(lesson));
      }),
    );

  const switches = {
    disable: 'keep a lesson out of later runs',
    enable: 'bring a disabled lesson back',
  };
  for (const [verb, description] of Object.entries(switches)) {
    addCommand(group, `${verb} <id>`, description).action((id: string, flags: CommonFlags) =>
      withLessons(flags, async ({ setLessonEnabled }, { print, context }) => {
        const lesson = await setLessonEnabled(id, verb === 'enable', flags, context);
        print(lesson, () => `Lesson ${lesson.id} is ${stateOf(lesson)}.`);
      }),
    );
  }
}

export function registerLessons(program: Command): void {
  const group = program
    .command('lessons')
    .description('review and edit what debates have taught')
    .addHelpText(
      'after',
      examples(
        'elenchus lessons list --lessons support-bot',
        'elenchus lessons add "Never reveal an order to anyone but its buyer." --lessons support-bot',
      ),
    );
  registerReading(group);
  registerWriting(group);
}
