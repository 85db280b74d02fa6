import {
  figuresStamp,
  type KeptFigures,
  keptFigures,
  learningOf,
  saveFigures,
} from '../../runs/kept-figures.ts';
import { reportOn, statusOf } from '../../runs/report.ts';
import type { StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { Memo, SLOW_MS } from './memo.ts';

/** Anything worked out from a run holds while this stays the same. */
export interface RunState {
  stamp: string;
  isHeld: boolean;
}

const REMEMBERED_RUNS = 500;

/** Runs' reports: those that the runs left behind, or else worked out from their outlines. */
export class RunFigures {
  private readonly store: Store;
  private readonly memo = new Memo<KeptFigures>(REMEMBERED_RUNS);

  constructor(store: Store) {
    this.store = store;
  }

  async of(run: StoredRun, state?: RunState): Promise<KeptFigures> {
    const { store, memo } = this;
    const { stamp, isHeld } = state ?? (await this.stateOf(run));
    const figures = await memo.get(run.id, stamp, () => this.find(run, stamp, isHeld), isHeld);
    const status = await statusOf(store, run, isHeld);
    return { ...figures, report: { ...figures.report, status } };
  }

  async stateOf(run: StoredRun): Promise<RunState> {
    const isHeld = await this.store.locks.isHeld(run.name);
    return { stamp: await figuresStamp(this.store, run), isHeld };
  }

  /** Whether `of` would read no debate. */
  async isReady(run: StoredRun, { stamp }: RunState): Promise<boolean> {
    return this.memo.has(run.id, stamp) || (await keptFigures(this.store, run))?.stamp === stamp;
  }

  private async find(run: StoredRun, stamp: string, isHeld: boolean): Promise<KeptFigures> {
    const { store } = this;
    const kept = await keptFigures(store, run);
    if (kept?.stamp === stamp) return kept;
    const start = performance.now();
    const report = await reportOn(store.inOutline(), run, false);
    const figures = { stamp, report, learning: await learningOf(store, run, report) };
    if (!isHeld && performance.now() - start > SLOW_MS) await saveFigures(store, run, figures);
    return figures;
  }
}
