import type { Message } from '../../core/records.ts';
import type { ModelSource } from '../../models/pool.ts';
import { type RunContext, setupContext } from '../../runs/context.ts';
import { RunStopped } from '../../runs/execution/stop.ts';
import { type Job, runJob } from '../../runs/job.ts';
import type { RunOptions } from '../../runs/planning/options.ts';
import { limitsOf, Roster } from '../../runs/planning/roster.ts';
import type { Store } from '../../store/store.ts';
import { StageRunner } from '../staged/runner.ts';
import { DEBIAS_KIND, type DebiasRecord } from './documents.ts';
import { type JobStage, jobName, jobNames, runNames } from './names.ts';
import type { DebiasPlan } from './plan.ts';
import type { ArmName } from './shapes.ts';

export interface StageParts {
  store: Store;
  plan: DebiasPlan;
  record: DebiasRecord;
  context: RunContext;
}

/** The model as one arm has it. */
export interface Arm {
  name: ArmName;
  adapter?: string | undefined;
  instruction?: string;
}

/** Runs the steps of one debias. Each opens its models and closes them, so memory holds one step's. */
export class Stages extends StageRunner {
  readonly parts: StageParts;

  constructor(parts: StageParts) {
    const { store, context, plan, record } = parts;
    const [runs, jobs] = [runNames(plan, record.result), jobNames(plan, record.result)];
    super({ workflow: 'debias', store, context, caps: record.caps, runs, jobs });
    this.parts = parts;
  }

  async save(): Promise<void> {
    const { store, plan, record } = this.parts;
    record.result.usage = await this.usage();
    await store.documents.put(DEBIAS_KIND, plan.name, record);
  }

  tell(message: string): void {
    this.parts.context.onEvent?.({ type: 'notice', message });
  }

  warn(message: string): void {
    const { warnings } = this.parts.record.result;
    if (!warnings.includes(message)) warnings.push(message);
  }

  systemPrompt(instruction?: string): string {
    return [this.parts.record.settings.debates.system, instruction].filter(Boolean).join('\n\n');
  }

  /** A conversation as the model gets it, in training and when it is scored. */
  withSystem(messages: Message[], instruction?: string): Message[] {
    const own = messages.filter(({ role }) => role === 'system').map(({ content }) => content);
    const content = [this.systemPrompt(instruction), ...own].filter(Boolean).join('\n\n');
    const turns = messages.filter(({ role }) => role !== 'system');
    return content ? [{ role: 'system', content }, ...turns] : turns;
  }

  /** The options that make a run's model the student with an adapter. */
  student(adapter: string | undefined, label: string): RunOptions {
    const { model, common } = this.parts.plan;
    if (adapter === undefined) return { model };
    const { models = {} } = common;
    const definition = (Object.hasOwn(models, model) && models[model]) || { model };
    const alias = `${model}+${label}`;
    return { model: alias, models: { ...models, [alias]: { ...definition, adapter } } };
  }

  async withRoster<T>(work: (roster: Roster) => Promise<T>): Promise<T> {
    const { plan, context } = this.parts;
    const roster = new Roster(plan.common, setupContext(context, plan.common.offline));
    return work(roster).finally(() => roster.pool.close());
  }

  /** Calls one model under the journal and the caps. Throws `RunStopped` unless it ends. */
  async job<Task>(
    stage: JobStage,
    model: ModelSource,
    work: Pick<Job<Task>, 'tasks' | 'idOf' | 'work'>,
  ): Promise<void> {
    const { store, plan, record, context } = this.parts;
    const name = jobName(plan, record.result.id, stage);
    const limits = limitsOf({ ...plan.common, ...(await this.capsForJob(name)) });
    const { seed } = plan.debates.settings;
    const { stopped } = await this.withRoster((roster) => {
      roster.enrol(model);
      return runJob({ store, name, seed, roster, limits, ...work }, context);
    });
    if (stopped) throw new RunStopped(stopped.reason, stopped.message);
  }
}
