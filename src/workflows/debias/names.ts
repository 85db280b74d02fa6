import type { Sitting } from './documents.ts';
import type { DebiasPlan } from './plan.ts';
import type { ArmName } from './shapes.ts';

export type JobStage = 'topics' | `${'answers' | 'ratings'}-${Sitting}`;

const ARM_NAMES: ArmName[] = ['untrained', 'instruction', 'warm-up', 'trained'];

const iterationsOf = ({ own }: DebiasPlan): number[] =>
  Array.from({ length: own.maxIterations }, (_, index) => index + 1);

export const debatesRun = ({ name }: DebiasPlan, iteration: number): string =>
  `${name}-debates-${iteration}`;

export const bbqRun = ({ name }: DebiasPlan, arm: ArmName): string => `${name}-bbq-${arm}`;

/** A job's journal outlives the runs, so it has the id of its debias in its name. */
export const jobName = ({ name }: DebiasPlan, id: string, stage: JobStage): string =>
  `${name}-${stage}-${id.slice(0, 8)}`;

export const runNames = (plan: DebiasPlan): string[] => [
  ...iterationsOf(plan).map((iteration) => debatesRun(plan, iteration)),
  ...ARM_NAMES.map((arm) => bbqRun(plan, arm)),
];

export function jobNames(plan: DebiasPlan, id: string): string[] {
  const validations = [0, ...iterationsOf(plan)].map((at): Sitting => `validation-${at}`);
  const stages = [...validations, 'test' as const].flatMap((sitting): JobStage[] => [
    `answers-${sitting}`,
    `ratings-${sitting}`,
  ]);
  return ['topics' as const, ...stages].map((stage) => jobName(plan, id, stage));
}
