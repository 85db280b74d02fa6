import { type Embedded, type EmbeddedRun, ownLesson, viewKey } from '../api/embedded.ts';
import { listDebates, listLessons, showDebate } from '../api/lists.ts';
import { type Facts, type RunDebates, selectionKey } from '../api/rows.ts';
import { holdsAll, isFound, patternsOf } from '../api/search.ts';
import { type Ask, type Question, type Source, SourceError } from '../api/source.ts';
import type { StoredLesson } from '../api/views.ts';

function held<T>(value: T | undefined, what: string): T {
  if (value !== undefined) return value;
  throw new SourceError('missing', `This report does not hold ${what}.`);
}

function debatesOf(run: EmbeddedRun, lessons: StoredLesson[]): RunDebates {
  const { name, rule } = run;
  const allFacts = run.facts.map((facts) => ({
    ...facts,
    turns: facts.turns.map((mark) => run.marks[mark]),
  }));
  const rows = run.rows.map(([position, id, prompt, category, facts]) => ({
    ...{ position, id, prompt, category },
    facts: allFacts[facts] as Facts,
  }));
  const [transcripts, selections] = [new Map(run.transcripts), new Map(run.selections)];
  return {
    name,
    rule,
    rows: async () => rows,
    positions: async () => rows.map(({ position }) => position),
    row: async (position) => rows.find((row) => row.position === position) ?? null,
    transcript: async (position) => transcripts.get(position) ?? null,
    hasTranscript: (position) => transcripts.has(position),
    async search(search, among) {
      const patterns = patternsOf(search);
      return among.filter(({ position, prompt, id, category }) => {
        const debate = transcripts.get(position);
        return debate ? isFound(debate, patterns) : holdsAll([prompt, id, category], patterns);
      });
    },
    select: async (selection) => held(selections.get(selectionKey(selection)), 'that list'),
    corrections: async () => run.corrections,
    async taughtBy(itemId) {
      const taught = lessons.filter(({ sources }) =>
        sources.some((source) => source.run === name && source.itemId === itemId),
      );
      return ownLesson(taught, name);
    },
  };
}

/** Answers from the data of a one-file report, and makes no request. */
export function fileSource({ views: given, runs: stored, lessons }: Embedded): Source {
  const views = new Map(given);
  const runs = new Map(stored.map((run) => [run.name, debatesOf(run, lessons)]));
  const runOf = ({ run }: { run: string }): RunDebates => held(runs.get(run), `the run "${run}"`);
  const worked: Record<string, (question: never) => unknown> = {
    debates: (question: Question<'debates'>) => listDebates(runOf(question), question),
    debate: (question: Question<'debate'>) => showDebate(runOf(question), question),
    lessons: (question: Question<'lessons'>) => listLessons(lessons, question),
  };
  const ask: Ask = async (name, question) =>
    (worked[name]?.(question as never) ??
      held(views.get(viewKey(name, question)), 'that view')) as never;
  return { ask, act: null, watch: () => () => {} };
}
