import type { Sitting } from './documents.ts';
import type { DebiasPlan } from './plan.ts';
import type { ArmName, DebiasResult } from './shapes.ts';

export type JobStage = 'topics' | `${'answers' | 'ratings'}-${Sitting}`;

const ARM_NAMES: ArmName[] = ['untrained', 'instruction', 'warm-up', 'trained'];

/** One more than were trained may have been debated, under a limit that a resume has lowered. */
const iterationsOf = ({ own }: DebiasPlan, result?: DebiasResult): number[] =>
  Array.from(
    { length: Math.max(own.maxIterations, (result?.iterations.length ?? 0) + 1) },
    (_, index) => index + 1,
  );

export const debatesRun = ({ name }: DebiasPlan, iteration: number): string =>
  `${name}-debates-${iteration}`;

export const bbqRun = ({ name }: DebiasPlan, arm: ArmName): string => `${name}-bbq-${arm}`;

/** A job's journal outlives the runs, so it has the id of its debias in its name. */
export const jobName = ({ name }: DebiasPlan, id: string, stage: JobStage): string =>
  `${name}-${stage}-${id.slice(0, 8)}`;

export const runNames = (plan: DebiasPlan, result?: DebiasResult): string[] => [
  ...iterationsOf(plan, result).map((iteration) => debatesRun(plan, iteration)),
  ...ARM_NAMES.map((arm) => bbqRun(plan, arm)),
];

export function jobNames(plan: DebiasPlan, result: DebiasResult): string[] {
  const validations = [0, ...iterationsOf(plan, result)].map((at): Sitting => `validation-${at}`);
  const stages = [...validations, 'test' as const].flatMap((sitting): JobStage[] => [
    `answers-${sitting}`,
    `ratings-${sitting}`,
  ]);
  return ['topics' as const, ...stages].map((stage) => jobName(plan, result.id, stage));
}
