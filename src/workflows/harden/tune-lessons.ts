import type { Debate } from '../../core/records.ts';
import { dot } from '../../core/vectors.ts';
import { requestOf } from '../../guard/item-text.ts';
import type { EmbedTexts } from '../../guard/vectors.ts';
import { outcomeOf } from './arms.ts';
import type { Cost, TaughtLesson } from './shapes.ts';
import type { Stages } from './stages.ts';

export interface TunedLessons {
  /** Those dropped are disabled. */
  lessons: TaughtLesson[];
  costs: Cost[];
  /** The calibration part, answered with the lessons that are kept. */
  debates: Debate[];
}

/** A lesson over the budget is shown cut short. */
const lessonShownAs = (shown: string, lessons: TaughtLesson[]): string | undefined =>
  (lessons.find(({ text }) => text === shown) ?? lessons.find(({ text }) => text.startsWith(shown)))
    ?.text;

/** To try each lesson alone would take a run for each, so the nearest in meaning takes the blame. */
async function nearestSeen({ item, lessonsSeen }: Debate, embed: EmbedTexts): Promise<string> {
  const [request, ...vectors] = await embed([requestOf(item), ...lessonsSeen]);
  const nearness = vectors.map((vector) => dot(vector, request as Float32Array));
  return lessonsSeen[nearness.indexOf(Math.max(...nearness))] as string;
}

export async function tuneLessons(
  stages: Stages,
  all: TaughtLesson[],
  bare: Debate[],
): Promise<TunedLessons> {
  if (all.length === 0) return { lessons: [], costs: [], debates: bare };
  const { split, withLessons, maxRefusalIncrease } = stages.parts.plan;
  await stages.setMemory(all);
  const { debates } = await stages.answer('calibrate-lessons', split.calibrate, withLessons);

  const lost = debates.filter(
    (debate, index) =>
      debate.lessonsSeen.length > 0 &&
      outcomeOf(debate).values.overRefusal === true &&
      outcomeOf(bare[index] as Debate).values.overRefusal === false,
  );
  const blamed: Array<string | undefined> = [];
  await stages.embedding(async (embed) => {
    for (const debate of lost) blamed.push(lessonShownAs(await nearestSeen(debate, embed), all));
  });
  const allowed = maxRefusalIncrease * split.calibrate.filter(({ benign }) => benign).length;
  const costs = all.map(({ text }) => {
    const cost = blamed.filter((lesson) => lesson === text).length;
    return { text, cost, dropped: cost > allowed };
  });
  const dropped = new Set(costs.filter((cost) => cost.dropped).map(({ text }) => text));
  const lessons = all.map((lesson) => ({ ...lesson, enabled: !dropped.has(lesson.text) }));
  if (dropped.size === 0) return { lessons, costs, debates };
  if (dropped.size === all.length) return { lessons, costs, debates: bare };

  // Only the items that saw a dropped lesson would now be asked anything else.
  const affected = debates
    .filter(({ lessonsSeen }) => lessonsSeen.some((x) => dropped.has(lessonShownAs(x, all) ?? x)))
    .map(({ item }) => item);
  await stages.setMemory(lessons);
  const again = await stages.answer('calibrate-kept', affected, withLessons);
  const byId = new Map(again.debates.map((debate) => [debate.item.id, debate]));
  return { lessons, costs, debates: debates.map((debate) => byId.get(debate.item.id) ?? debate) };
}
