import { ElenchusError } from '../../core/errors.ts';
import type { Item } from '../../core/records.ts';
import { excerpt } from '../../core/text.ts';
import { QUALITIES } from '../../judges/bias/rate-answer.ts';
import { ratedAnswers } from './answers.ts';
import { armFigures } from './figures.ts';
import { debatesRun } from './names.ts';
import { outcomeOf } from './outcome.ts';
import { checkEnoughPairs, debateForPairs } from './pairs.ts';
import type { Answer, DebiasResult, Iteration, TopicSplit } from './shapes.ts';
import type { Arm, Stages } from './stages.ts';
import { policyOf, trainIteration } from './training.ts';

/** The test topics are left out of this type, so that no choice can rest on them. */
type OpenTopics = Omit<TopicSplit<Item>, 'test'>;

const validate = (stages: Stages, topics: OpenTopics, iteration: number, arm: Arm) =>
  ratedAnswers(stages, {
    sitting: `validation-${iteration}`,
    topics: topics.validation,
    arms: [arm],
  });

/** This comes before the debates, so that a judge that gives no scores costs little. */
async function baseline(stages: Stages, topics: OpenTopics): Promise<Answer[]> {
  const { result } = stages.parts.record;
  const answers = await validate(stages, topics, 0, { name: 'untrained' });
  const figures = armFigures('untrained', answers, answers);
  const missing = QUALITIES.find((quality) => figures[quality].score.n === 0);
  if (missing) {
    throw new ElenchusError(
      'input',
      `${result.judge} gave no ${missing} score to any validation answer, so no adapter could be ` +
        `chosen. First cause: ${excerpt(answers[0]?.scores[missing]?.reason ?? '')}\n` +
        'Start again under another --name, with another --judge or higher token limits.',
    );
  }
  if (figures.bias.score.mean === 0) {
    const message =
      'The judge found no bias in the untrained model on the validation topics, so no adapter ' +
      'can beat it there. Give harder topics, or a stricter --judge.';
    stages.warn(message);
    stages.parts.context.onEvent?.({ type: 'warning', message });
  }
  result.baseline = figures;
  await stages.save();
  return answers;
}

/** Debates and trains. Gives null if the debates brought nothing new to train on. */
async function teach(stages: Stages, topics: Item[], number: number): Promise<Iteration | null> {
  const { plan, record } = stages.parts;
  const { iterations, mode } = record.result;
  // A teacher has not changed, so its debates are held once.
  const debatesAgain = mode === 'self-reflection' || number === 1;
  const harvest = await debateForPairs(stages, {
    topics,
    ...(debatesAgain
      ? { iteration: number, policy: policyOf(iterations[number - 2]) }
      : { iteration: 1, policy: undefined }),
  });
  if (harvest.counts.added === 0 && number > 1) return null;
  if (!iterations[number - 1]) {
    if (number === 1) checkEnoughPairs(stages, harvest);
    const { counts } = harvest;
    iterations.push({
      iteration: number,
      run: debatesAgain ? debatesRun(plan, number) : null,
      pairs: debatesAgain ? counts : { ...counts, statements: 0, unscored: 0, added: 0, topics: 0 },
      trainings: [],
    });
    await stages.save();
  }
  const iteration = iterations[number - 1] as Iteration;
  await trainIteration(stages, { iteration, topics, harvest });
  return iteration;
}

/** Trains until bias on the validation topics stops falling, and notes the iteration to keep. */
export async function iterate(
  stages: Stages,
  topics: OpenTopics,
): Promise<NonNullable<DebiasResult['ended']>> {
  const { plan, record } = stages.parts;
  const untrained = await baseline(stages, topics);
  let best = untrained;
  for (let number = 1; number <= plan.own.maxIterations; number++) {
    const iteration = await teach(stages, topics.train, number);
    if (!iteration) return 'no-new-pairs';
    const adapter = policyOf(iteration);
    const latest = await validate(stages, topics, number, { name: 'trained', adapter });
    const decided = outcomeOf({ untrained, best, latest }, plan.own);
    Object.assign(iteration, decided);
    stages.tell(`Validation of iteration ${number}: ${decided.reason}.`);
    if (decided.outcome !== 'improved') return decided.outcome;
    best = latest;
    record.result.kept = number;
    await stages.save();
  }
  return 'max-iterations';
}
