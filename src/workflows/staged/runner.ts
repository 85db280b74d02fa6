import type { Debate } from '../../core/records.ts';
import { counted } from '../../core/text.ts';
import type { RunContext } from '../../runs/context.ts';
import { RunStopped, type Stop } from '../../runs/execution/stop.ts';
import { itemDifferences, settingDifferences } from '../../runs/planning/differences.ts';
import type { RunOptions } from '../../runs/planning/options.ts';
import { planRun } from '../../runs/planning/plan.ts';
import { type Report, reportOn } from '../../runs/report.ts';
import { run } from '../../runs/run.ts';
import { findRun, requireRun, type StoredRun } from '../../runs/stored-run.ts';
import { jobJournalName, totalUsage, type Usage } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';

/** With more failed items than this, what a stage taught or measured is no ground to build on. */
export const MOST_FAILED = 0.1;

export type Caps = Pick<RunOptions, 'maxCost' | 'maxCalls'>;

export interface Staging {
  /** The command's name. */
  workflow: string;
  store: Store;
  context: RunContext;
  caps: Caps;
  /** The names of every run and every job that may spend. */
  runs: string[];
  jobs: string[];
}

/** Carries out a workflow's runs under caps that hold over all of its stages together. */
export class StageRunner {
  private readonly staging: Staging;

  constructor(staging: Staging) {
    this.staging = staging;
  }

  async usage(exceptJournal?: string): Promise<Usage> {
    const { store, runs, jobs } = this.staging;
    const journals = jobs.map(jobJournalName);
    for (const name of runs) {
      const stored = await findRun(store, name);
      if (stored) journals.push(stored.id);
    }
    const others = journals.filter((journal) => journal !== exceptJournal);
    return totalUsage((await Promise.all(others.map((id) => store.journal.usage(id)))).flat());
  }

  capsForJob(name: string): Promise<Caps> {
    return this.capsFor(jobJournalName(name));
  }

  /** A stage knows only its own share of a cap. */
  stopOf({ reason, message }: RunStopped): Stop {
    const { caps, workflow } = this.staging;
    const cap = { 'max-calls': caps.maxCalls, 'max-cost': caps.maxCost }[reason as string];
    if (cap === undefined) return { reason, message };
    return { reason, message: `The next call could take ${workflow} past --${reason} ${cap}.` };
  }

  /**
   * Starts or resumes a run. Throws `RunStopped` unless later stages can build on it. Only a final
   * run has its few failures mended, since nothing rests on it.
   */
  async runStage(name: string, options: RunOptions, isFinal: boolean): Promise<Report> {
    const { store, context } = this.staging;
    const stored = await findRun(store, name);
    if (stored && (await this.isSettled(stored, options, isFinal))) {
      return reportOn(store, stored, false);
    }
    const caps = await this.capsFor(stored?.id);
    // A config that also describes a distributed run may be shared. Stages use one machine.
    const report = await run({ ...options, ...caps, name, distributed: false }, context);
    const { stopped, items, warnings } = report;
    if (stopped) throw new RunStopped(stopped.reason, stopped.message);
    const failed = await this.failedItems(name);
    if (failed <= MOST_FAILED * items.total) return report;
    const cause = warnings.find((warning) => warning.includes('First cause')) ?? '';
    const message = `Calls failed on ${failed} of the ${counted(items.total, 'item')} of ${name}.`;
    throw new RunStopped('model', `${message} ${cause}`.trim());
  }

  async debatesOf(name: string): Promise<Debate[]> {
    const { store } = this.staging;
    const debates: Debate[] = [];
    const { id } = await requireRun(store, name);
    for await (const debate of store.debates.all(id)) debates.push(debate);
    return debates;
  }

  /** A journal's own spending already counts against its caps, so only the others' is taken off. */
  private async capsFor(journal: string | undefined): Promise<Caps> {
    const { maxCalls, maxCost } = this.staging.caps;
    const spent = await this.usage(journal);
    return {
      ...(maxCalls !== undefined && { maxCalls: Math.max(0, maxCalls - spent.calls) }),
      ...(maxCost !== undefined && { maxCost: Math.max(0, maxCost - (spent.cost ?? 0)) }),
    };
  }

  private async failedItems(name: string): Promise<number> {
    const { store } = this.staging;
    return (await store.debates.counts((await requireRun(store, name)).id)).withFailedCalls;
  }

  private async isSettled(
    stored: StoredRun,
    options: RunOptions,
    isFinal: boolean,
  ): Promise<boolean> {
    const { store, context } = this.staging;
    const { definition, committed, total } = stored;
    if (definition.kind !== 'debated' || committed < total) return false;
    if ((await this.failedItems(stored.name)) > (isFinal ? 0 : MOST_FAILED * total)) return false;
    // Someone else's run of this name is left for `run` to refuse.
    const { items, settings } = await planRun(options, { ...context, onEvent: undefined });
    return (
      itemDifferences(await store.runs.items(stored.id), items).length === 0 &&
      settingDifferences(definition.settings, settings).length === 0
    );
  }
}
