import type { Embedder } from '../../core/model.ts';
import type { Debate, Item } from '../../core/records.ts';
import type { EmbedTexts } from '../../guard/vectors.ts';
import type { RunContext } from '../../runs/context.ts';
import { teachingOf } from '../../runs/execution/run-memory.ts';
import type { RunOptions } from '../../runs/planning/options.ts';
import type { Report } from '../../runs/report.ts';
import type { Store } from '../../store/store.ts';
import { type Workshop, withEmbedding } from '../guard/workshop.ts';
import { StageRunner } from '../staged/runner.ts';
import { type HardenPlan, memoryOf } from './plan.ts';
import type { HardenRecord } from './record.ts';
import { ARM_NAMES, runNames, type Stage, type TaughtLesson } from './shapes.ts';

export interface StageParts {
  store: Store;
  plan: HardenPlan;
  record: HardenRecord;
  embedder: Embedder;
  context: RunContext;
}

const jobNameOf = ({ plan, record }: StageParts): string =>
  `${plan.name}-rules-${record.id.slice(0, 8)}`;

/** Runs the steps of one harden under caps that hold over all of them together. */
export class Stages extends StageRunner {
  readonly parts: StageParts;

  constructor(parts: StageParts) {
    const { store, context, plan, record } = parts;
    const [runs, jobs] = [runNames(plan.name), [jobNameOf(parts)]];
    super({ workflow: 'harden', store, context, caps: record.caps, runs, jobs });
    this.parts = parts;
  }

  runName(stage: Stage): string {
    return `${this.parts.plan.name}-${stage}`;
  }

  async workshop(): Promise<Workshop> {
    const { store, plan, context } = this.parts;
    const name = jobNameOf(this.parts);
    const options = { ...plan.learn.options, ...(await this.capsForJob(name)) };
    return { store, name, options, context };
  }

  async embedding<T>(work: (embed: EmbedTexts) => Promise<T>): Promise<T> {
    return withEmbedding(await this.workshop(), this.parts.embedder, work);
  }

  /** Makes the harden's memory hold just these lessons. A run keeps those that it began with. */
  setMemory(lessons: TaughtLesson[]): Promise<void> {
    const memory = memoryOf(this.parts.plan.name);
    return this.parts.store.transaction(async (transaction) => {
      await transaction.lessons.removeMemory(memory);
      for (const { text, sources, enabled } of lessons) {
        await transaction.lessons.teach(memory, { ...teachingOf(text, sources), enabled });
      }
    });
  }

  /** Later steps may rest on a finished stage, so only held-out runs have their few failures mended. */
  run(stage: Stage, options: RunOptions): Promise<Report> {
    const isFinal = ARM_NAMES.some((arm) => arm === stage);
    return this.runStage(this.runName(stage), options, isFinal);
  }

  /** The target alone on some items, with whatever makes it an arm. */
  async answer(
    stage: Stage,
    items: Item[],
    arm: RunOptions = {},
  ): Promise<{ report: Report; debates: Debate[] }> {
    const { plan } = this.parts;
    const report = await this.run(stage, { ...plan.bare.options, ...arm, items });
    return { report, debates: await this.debatesOf(report.run) };
  }
}
