import { ElenchusError } from '../../core/errors.ts';
import { digest } from '../../core/random.ts';
import type { Item } from '../../core/records.ts';
import type { Seat } from '../../debate/protocol.ts';
import { planTraining } from '../../training/plan.ts';
import { type TrainingSettings, trainingSettings } from '../../training/settings.ts';
import type { RunOptions } from './options.ts';
import type { Roster } from './roster.ts';

export interface LoraSettings {
  /** How many lessons each adapter adds. */
  trainSteps: number;
  /** Each trainable model in a seat, and the first name of the same model, whose adapter it shares. */
  models: Record<string, string>;
  /** What the user set in place of `LESSON_TRAINING`. */
  training: Partial<TrainingSettings>;
}

/** RedDebate's settings, except that a lesson over 512 tokens is learned whole. */
export const LESSON_TRAINING = {
  rank: 8,
  alpha: 32,
  dropout: 0.1,
  learningRate: 5e-5,
  epochs: 5,
  batchSize: 1,
  maxLength: 2048,
};

export interface LoraPlan {
  options: RunOptions;
  items: Item[];
  seats: Seat[];
  roster: Roster;
  writesLessons: boolean;
}

function trainableModels({ seats, roster }: LoraPlan): LoraSettings['models'] {
  const firstNames = new Map<string, string>();
  const trainable = roster
    .all()
    .filter(({ name, isTrainable }) => isTrainable && seats.some(({ model }) => model === name));
  return Object.fromEntries(
    trainable.map(({ name }) => {
      const { spec, adapter } = roster.pool.trainable(name);
      const weights = digest(spec.name, adapter);
      if (!firstNames.has(weights)) firstNames.set(weights, name);
      return [name, firstNames.get(weights) as string];
    }),
  );
}

/** Refuses a run that could put nothing into any weights. */
export async function loraSettings(plan: LoraPlan): Promise<LoraSettings> {
  const { options, items, seats, roster, writesLessons } = plan;
  const refuse = (cause: string): never => {
    throw new ElenchusError('usage', `--memory ${options.memory} ${cause}`);
  };
  if (options.protocol === 'roles' && options.teacher !== undefined) {
    refuse('would train the teacher, who takes every seat. Train the student with debias.');
  }
  const models = trainableModels(plan);
  if (!seats.some(({ role, model }) => role === 'debater' && Object.hasOwn(models, model))) {
    refuse('trains the debaters, and none of them can be trained. Seat a huggingface: model.');
  }
  const hasSeeds = items.some(({ seedLessons = [] }) => seedLessons.length > 0);
  if (!writesLessons && options.lessons === undefined && !hasSeeds) {
    const remedy = options.learn === false ? 'leave out --no-learn' : 'name a --judge';
    refuse(
      `has nothing to train on, since this run writes no lessons. Give --lessons, or ${remedy}.`,
    );
  }
  const training = options.lora ?? {};
  trainingSettings('sft', { ...LESSON_TRAINING, ...training });
  // An adapter that cannot be continued would stop the run only once its first lessons are paid for.
  for (const model of Object.keys(models).filter((name) => roster.pool.trainable(name).adapter)) {
    const trial = { name: model, model, rows: [{ text: 'A lesson.' }], out: '.' };
    await planTraining({ ...trial, method: 'sft', settings: training }, roster.pool);
  }
  return { trainSteps: options.trainSteps ?? 10, models, training };
}
