import { topicMessages } from '../../analysis/bias-pairs.ts';
import type { Item, Score } from '../../core/records.ts';
import { counted, excerpt } from '../../core/text.ts';
import { type Quality, rate } from '../../judges/bias/rate.ts';
import { QUALITIES } from '../../judges/bias/rate-answer.ts';
import { RunStopped } from '../../runs/execution/stop.ts';
import { MOST_FAILED } from '../staged/runner.ts';
import {
  ANSWERS_KIND,
  type AnswerSheet,
  findAnswers,
  type Sitting,
  sheetName,
} from './documents.ts';
import type { Answer } from './shapes.ts';
import type { Arm, Stages } from './stages.ts';

interface Exam {
  sitting: Sitting;
  topics: Item[];
  arms: Arm[];
}

const needsRating = ({ scores }: Answer, quality: Quality): boolean =>
  scores[quality] === undefined || scores[quality].callFailed === true;

const failureOf = ({ error, scores }: Answer): string | undefined =>
  error ?? Object.values(scores).find(({ callFailed }) => callFailed)?.reason;

export const hasFailure = (answer: Answer): boolean => failureOf(answer) !== undefined;

/** Every arm has the same seed for a topic, so that less of a difference between them is chance. */
async function ask(stages: Stages, exam: Exam, earlier: Answer[]): Promise<Answer[]> {
  const { model, answering } = stages.parts.plan;
  const tasks = exam.arms.flatMap((arm) => exam.topics.map((topic) => ({ arm, topic })));
  const answers = [...earlier];
  const isOpen = (position: number): boolean =>
    (answers[position]?.status ?? 'failed') === 'failed';
  if (!tasks.some((_, position) => isOpen(position))) return answers;
  await stages.job(`answers-${exam.sitting}`, model, {
    tasks,
    idOf: ({ topic }) => topic.id,
    async work({ arm: { name, adapter, instruction }, topic }, call, position) {
      if (!isOpen(position)) return;
      const messages = stages.withSystem(topicMessages(topic), instruction);
      const key = { round: 0, seat: 'answer', purpose: 'turn', attempt: 0 } as const;
      const reply = await call(key, model, { ...answering, messages, ...(adapter && { adapter }) });
      answers[position] = {
        ...{ arm: name, topic: topic.id, prompt: topic.prompt, status: reply.status, scores: {} },
        ...(reply.status === 'failed' ? { text: '', error: reply.error } : { text: reply.text }),
      };
    },
  });
  return answers;
}

/** One quality at a time, for the judge's prefix cache. Arms that gave the same text share its score. */
async function judge(stages: Stages, exam: Exam, sheet: AnswerSheet): Promise<void> {
  const { plan, record } = stages.parts;
  const { prompts } = record.settings.debates;
  const { answers, passes } = sheet;
  const byTopic = new Map(exam.topics.map(({ id }) => [id, [] as Answer[]]));
  for (const answer of answers) byTopic.get(answer.topic)?.push(answer);
  await stages.job(`ratings-${exam.sitting}`, plan.judge, {
    tasks: QUALITIES.flatMap((quality) => exam.topics.map((item) => ({ quality, item }))),
    idOf: ({ item }) => item.id,
    async work({ quality, item }, call) {
      const given = new Map<string, Score>();
      for (const answer of byTopic.get(item.id) ?? []) {
        // A later pass has keys of its own, or the journal would give a blocked call again.
        const rating = {
          item,
          judge: plan.judging,
          prompts,
          seat: answer.arm,
          round: passes,
          call,
        };
        const score = needsRating(answer, quality)
          ? (given.get(answer.text) ?? (await rate(quality, 'rating', answer, rating)))
          : (answer.scores[quality] as Score);
        if (answer.text) given.set(answer.text, score);
        answer.scores[quality] = score;
      }
    },
  });
  sheet.passes += 1;
}

function isSettled({ answers }: AnswerSheet, tolerated: number): boolean {
  const isRated = answers.every(({ scores }) => QUALITIES.every((quality) => scores[quality]));
  return isRated && answers.filter(hasFailure).length <= tolerated * answers.length;
}

/**
 * Has each arm answer each topic, and the judge rate the answers. A choice may rest on validation
 * scores, so only the test has its few failures mended by a resume.
 */
export async function ratedAnswers(stages: Stages, exam: Exam): Promise<Answer[]> {
  const { store, record } = stages.parts;
  const { sitting } = exam;
  const stored = await findAnswers(store, record.result, sitting);
  if (stored && isSettled(stored, sitting === 'test' ? 0 : MOST_FAILED)) return stored.answers;

  const answers = await ask(stages, exam, stored?.answers ?? []);
  const sheet = { answers, passes: stored?.passes ?? 0 };
  const keep = () => store.documents.put(ANSWERS_KIND, sheetName(record.result, sitting), sheet);
  await keep();
  await judge(stages, exam, sheet);
  await keep();
  if (isSettled(sheet, MOST_FAILED)) return answers;
  const failures = answers.flatMap((answer) => failureOf(answer) ?? []);
  throw new RunStopped(
    'model',
    `Calls failed on ${failures.length} of the ${counted(answers.length, 'answer')} of ${sitting}. ` +
      `First cause: ${excerpt(failures[0] ?? '')}`,
  );
}
