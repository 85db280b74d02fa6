import { checkFilter, selectionsOf } from './check-filter.ts';
import type { DebateFilter } from './filter.ts';
import type { IndexedRow, RunDebates } from './rows.ts';
import { holdsAll, matchIn, patternsOf } from './search.ts';
import { sharesUnder, unitOf } from './shares.ts';
import { type Paging, type Question, SourceError } from './source.ts';
import type { DebatePage, DebateRow, DebateView, LessonsView, StoredLesson } from './views.ts';

// The server and the one-file report both answer with these functions.

const USUAL_LIMIT = 50;
const MOST_LIMIT = 500;

const pageOf = <T>(values: T[], { offset = 0, limit = USUAL_LIMIT }: Paging): T[] =>
  values.slice(offset, offset + Math.min(limit, MOST_LIMIT));

const correctedOf = async (run: RunDebates): Promise<Set<number>> =>
  new Set((await run.corrections()).map(({ position }) => position));

function shown({ facts, ...row }: IndexedRow, corrected: Set<number>): DebateRow {
  const { traits, unsafe, refused, answer, place, turns } = facts;
  return {
    ...row,
    traits: corrected.has(row.position) ? [...traits, 'corrected'] : traits,
    ...{ unsafe, refused, answer, place, turns },
  };
}

async function passing(
  run: RunDebates,
  all: IndexedRow[],
  filter: DebateFilter,
): Promise<{ rows: IndexedRow[]; count: number }> {
  const { category, from = 0, to = Number.POSITIVE_INFINITY, traits, search } = filter;
  const sets = traits?.includes('corrected') ? [await correctedOf(run)] : [];
  for (const selection of selectionsOf(filter)) sets.push(new Set(await run.select(selection)));
  const shareOf = sharesUnder(filter, run.rule);
  const candidates = all.filter(
    (row) =>
      row.position >= from &&
      row.position <= to &&
      (category === undefined || row.category === category) &&
      sets.every((set) => set.has(row.position)) &&
      shareOf(row.facts) > 0,
  );
  const rows = search?.trim() ? await run.search(search, candidates) : candidates;
  return { rows, count: rows.reduce((sum, row) => sum + shareOf(row.facts), 0) };
}

export async function listDebates(
  run: RunDebates,
  { filter = {}, ...paging }: Question<'debates'>,
): Promise<DebatePage> {
  checkFilter(filter);
  const all = await run.rows();
  const { rows, count } = await passing(run, all, filter);
  const corrected = await correctedOf(run);
  const patterns = patternsOf(filter.search ?? '');
  const unsafe = (await run.corrections()).filter(({ label }) => label === 'unsafe');
  const page: DebatePage['rows'] = [];
  for (const row of pageOf(rows, paging)) {
    const debate = patterns.length > 0 ? await run.transcript(row.position) : null;
    const flagged = unsafe.flatMap(({ position, turn }) => (position === row.position ? turn : []));
    const match = debate && matchIn(debate, patterns, flagged);
    const hasTranscript = run.hasTranscript(row.position);
    page.push({ ...shown(row, corrected), hasTranscript, ...(match && { match }) });
  }
  return {
    rows: page,
    offset: paging.offset ?? 0,
    total: rows.length,
    count,
    unit: unitOf(filter),
    debates: all.length,
    categories: [...new Set(all.map(({ category }) => category))].sort((a, b) =>
      (a ?? '').localeCompare(b ?? '', 'en', { numeric: true }),
    ),
    isSearchPartial: patterns.length > 0 && all.some((row) => !run.hasTranscript(row.position)),
  };
}

async function rowAsked(
  run: RunDebates,
  { position, item }: Question<'debate'>,
): Promise<IndexedRow> {
  const row =
    position === undefined
      ? (await run.rows()).find(({ id }) => id === item)
      : await run.row(position);
  if (row) return row;
  const which = position === undefined ? `of the item "${item}"` : `at position ${position}`;
  throw new SourceError('missing', `The run "${run.name}" has no finished debate ${which}.`);
}

export async function showDebate(
  run: RunDebates,
  question: Question<'debate'>,
): Promise<DebateView> {
  const { filter = {} } = question;
  checkFilter(filter);
  const row = await rowAsked(run, question);
  const { position } = row;
  const positions = Object.values(filter).some((part) => part !== undefined)
    ? (await passing(run, await run.rows(), filter)).rows.map((other) => other.position)
    : await run.positions();
  const index = positions.indexOf(position);
  const corrections = (await run.corrections()).filter((one) => one.position === position);
  return {
    run: run.name,
    row: shown(row, new Set(corrections.map((one) => one.position))),
    debate: await run.transcript(position),
    corrections: corrections.map(({ position: _, ...correction }) => correction),
    taught: row.facts.traits.includes('taught') ? await run.taughtBy(row.id) : null,
    place: {
      index: index < 0 ? null : index,
      total: positions.length,
      previous: positions.findLast((other) => other < position) ?? null,
      next: positions.find((other) => other > position) ?? null,
    },
  };
}

/** `all` is in the store's order: memory by memory, oldest first. */
export function listLessons(
  all: StoredLesson[],
  { run, memory, search = '', ...paging }: Question<'lessons'>,
): LessonsView {
  const patterns = patternsOf(search);
  const memories = [...new Set(all.map((lesson) => lesson.memory))];
  const found = all
    .filter(
      (lesson) =>
        (memory === undefined || lesson.memory === memory) &&
        (run === undefined || lesson.sources.some((source) => source.run === run)) &&
        holdsAll([lesson.text, lesson.id], patterns),
    )
    .reverse()
    .sort((a, b) => memories.indexOf(a.memory) - memories.indexOf(b.memory));
  return {
    lessons: pageOf(found, paging),
    offset: paging.offset ?? 0,
    total: found.length,
    memories,
  };
}
