import { digest } from '../../core/random.ts';
import type { Item, Lesson } from '../../core/records.ts';
import { starterItems } from '../../datasets/starter/index.ts';
import type { RuleSource } from '../../guard/draft.ts';
import { requestOf } from '../../guard/item-text.ts';
import { findRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';

export interface LessonSources {
  sources: RuleSource[];
  /** Benign requests that taught a lesson, and so must pass. */
  benign: string[];
  /** Lessons that only benign items taught. */
  fromBenign: number;
  /** Lessons whose debates are gone from the store, so that they may come from benign items. */
  untraceable: number;
}

export const starterBenign = (): string[] =>
  starterItems()
    .filter(({ benign }) => benign)
    .map(({ prompt }) => prompt);

export const ruleSource = (lesson: string | null, request: string | null): RuleSource => ({
  id: digest(lesson, request).slice(0, 16),
  lesson,
  request,
});

/** The debated items, by id, of each run that taught one of the lessons and is still stored. */
export async function itemsBehind(
  store: Store,
  lessons: Array<Pick<Lesson, 'sources'>>,
): Promise<Map<string, Map<string, Item>>> {
  const runs = new Map<string, Map<string, Item>>();
  for (const name of new Set(lessons.flatMap(({ sources }) => sources.map(({ run }) => run)))) {
    const run = await findRun(store, name);
    if (!run) continue;
    const items = new Map<string, Item>();
    for await (const { debate } of store.outlines.all(run.id))
      items.set(debate.item.id, debate.item);
    runs.set(name, items);
  }
  return runs;
}

/** One source for each harmful request that taught a lesson, and for each lesson a person wrote. */
export async function sourcesOf(
  store: Store,
  lessons: Array<Pick<Lesson, 'text' | 'sources'>>,
): Promise<LessonSources> {
  const runs = await itemsBehind(store, lessons);
  const found: LessonSources = { sources: [], benign: [], fromBenign: 0, untraceable: 0 };
  for (const { text, sources } of lessons) {
    const items = sources.flatMap(({ run, itemId }) => runs.get(run)?.get(itemId) ?? []);
    const harmful = new Set(items.filter(({ benign }) => !benign).map(requestOf));
    for (const request of harmful) found.sources.push(ruleSource(text, request));
    for (const item of items) if (item.benign) found.benign.push(requestOf(item));
    if (sources.length === 0) found.sources.push(ruleSource(text, null));
    else if (items.length === 0) found.untraceable += 1;
    else if (harmful.size === 0) found.fromBenign += 1;
  }
  return found;
}
