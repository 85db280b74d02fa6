import { setImmediate as breathe } from 'node:timers/promises';
import { ElenchusError } from '../../core/errors.ts';
import { requireRun, type StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { compareStored, type RunComparison } from '../../workflows/compare/compare.ts';
import { ledgerOn } from '../../workflows/ledger/ledger.ts';
import { type ReplayCases, readCases } from '../../workflows/ledger/replay-cases.ts';
import { storedProbes } from '../../workflows/probe/store.ts';
import { ownLesson } from '../api/embedded.ts';
import { listDebates, listLessons, showDebate } from '../api/lists.ts';
import type { RunDebates, Selection } from '../api/rows.ts';
import { type QueryName, type Question, SourceError, type View } from '../api/source.ts';
import type { LedgerView, PoliciesView, Unavailable } from '../api/views.ts';
import { hardenView } from './harden-view.ts';
import { Memo } from './memo.ts';
import { overview, runView } from './overview.ts';
import { pairedPositions } from './pairs.ts';
import { type Replayed, replayAt } from './policies.ts';
import { RunFigures } from './run-figures.ts';
import { RunIndex } from './run-index.ts';
import { debiasView, hardenNamed, trainingView } from './studies.ts';

export type StoreQuery = Exclude<QueryName, 'guards'>;

type Answers = {
  [Name in StoreQuery]: (question: Question<Name>, signal?: AbortSignal) => Promise<View<Name>>;
};

function asUnavailable(error: unknown): Unavailable {
  if (error instanceof ElenchusError && error.code === 'usage')
    return { unavailable: error.message };
  throw error;
}

/** Every view of one open store. Few slow results are remembered, which bounds the memory. */
export class StoreViews {
  readonly store: Store;
  private readonly location: string;
  private readonly figures: RunFigures;
  private readonly indexes = new Memo<RunIndex>(3);
  private readonly ledgers = new Memo<LedgerView>(20);
  private readonly cases = new Memo<ReplayCases>(1);
  private readonly replays = new Memo<Replayed>(12);
  private readonly comparisons = new Memo<RunComparison>(6);
  private readonly pairings = new Memo<Awaited<ReturnType<typeof pairedPositions>>>(2);

  private readonly answers: Answers = {
    overview: () => overview(this.store, this.figures, this.location),
    run: async ({ run }) => runView(this.store, this.figures, await this.run(run)),
    debates: async (question, signal) =>
      listDebates(await this.debates(question.run, signal), question),
    debate: async (question, signal) =>
      showDebate(await this.debates(question.run, signal), question),
    ledger: async ({ run }) =>
      this.remember(this.ledgers, [await this.run(run)], '', () =>
        ledgerOn(this.store, run, {}, {}).catch(asUnavailable),
      ),
    policies: async ({ run, weight }) =>
      this.replayed(await this.run(run), weight).then(
        ({ view }): PoliciesView => view,
        asUnavailable,
      ),
    compare: async (names) => {
      const runs = [await this.run(names.before), await this.run(names.after)] as const;
      return this.remember(this.comparisons, runs, '', () =>
        compareStored(this.store.inOutline(), ...runs),
      );
    },
    harden: async ({ name }) =>
      hardenView(this.store, await hardenNamed(this.store, name), this.figures),
    debias: ({ name }) => debiasView(this.store, name),
    training: ({ name }) => trainingView(this.store, name),
    lessons: async (question) => listLessons(await this.store.lessons.list(), question),
  };

  constructor(store: Store, location: string) {
    this.store = store;
    this.location = location;
    this.figures = new RunFigures(store);
  }

  ask<Name extends StoreQuery>(
    name: Name,
    question: Question<Name>,
    signal?: AbortSignal,
  ): Promise<View<Name>> {
    return this.answers[name](question, signal);
  }

  async debates(name: string, signal?: AbortSignal): Promise<RunDebates> {
    const { store } = this;
    const run = await this.run(name);
    const index = await this.indexes.get(run.id, '', async () => new RunIndex(store, run));
    return {
      name,
      rule: index.scoring.outcome,
      rows: () => index.rows(),
      positions: () => store.debates.positions(run.id),
      async row(position) {
        const debate = await store.debates.get(run.id, position);
        return debate && index.rowOf(position, debate);
      },
      transcript: (position) => store.debates.get(run.id, position),
      hasTranscript: () => true,
      search: (search, among) => index.search(search, among, signal),
      select: (selection) => this.select(run, selection),
      corrections: () => store.corrections.list(run.id),
      taughtBy: async (itemId) =>
        ownLesson(await store.lessons.taughtBy({ run: name, itemId }), name),
    };
  }

  /** Reads a run's rows while its figures are being looked at. A failure shows when they are asked for. */
  prepareLists(name: string): void {
    breathe()
      .then(() => this.debates(name))
      .then((debates) => debates.rows())
      .catch(() => {});
  }

  private async run(name: string): Promise<StoredRun> {
    return requireRun(this.store, name).catch((error: unknown) => {
      throw new SourceError('missing', asUnavailable(error).unavailable);
    });
  }

  private async remember<Value>(
    memo: Memo<Value>,
    runs: readonly StoredRun[],
    variant: string | number,
    work: () => Promise<Value>,
  ): Promise<Value> {
    const states = await Promise.all(runs.map((run) => this.figures.stateOf(run)));
    const key = [...runs.map(({ id }) => id), variant].join(' ');
    return memo.get(
      key,
      JSON.stringify(states),
      work,
      states.some(({ isHeld }) => isHeld),
    );
  }

  private async replayed(run: StoredRun, weight: number): Promise<Replayed> {
    // A new probe changes the policies, and not the run.
    const probes = JSON.stringify(await storedProbes(this.store));
    return this.remember(this.replays, [run], `${weight} ${probes}`, async () =>
      replayAt(
        await this.remember(this.cases, [run], probes, () => readCases(this.store, [run])),
        weight,
      ),
    );
  }

  private async select(run: StoredRun, selection: Selection): Promise<number[]> {
    if ('policy' in selection) {
      const { policy, effect, weight } = selection;
      const lists = (await this.replayed(run, weight)).positions.get(policy);
      if (lists) return lists[effect];
      throw new SourceError('missing', `No policy named "${policy}" was replayed.`);
    }
    const other = await this.run(selection.before ?? selection.after ?? '');
    const positionsOf = await this.remember(this.pairings, [run, other], '', () =>
      pairedPositions(this.store.inOutline(), run, other),
    );
    return positionsOf(selection);
  }
}
