import { setImmediate as breathe } from 'node:timers/promises';
import { outcomeRuleOf } from '../../analysis/outcome.ts';
import type { Debate } from '../../core/records.ts';
import { excerpt } from '../../core/text.ts';
import { pairGapOf, protocolOf, type StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { rulesFor } from '../../workflows/ledger/ledger-source.ts';
import type { Facts, IndexedRow } from '../api/rows.ts';
import { isFound, patternsOf } from '../api/search.ts';
import { factsOf, type Scoring } from './facts.ts';
import { Memo } from './memo.ts';

const READS_PER_BREATH = 25;
const REMEMBERED_SEARCHES = 4;

export const promptOf = ({ item }: Pick<Debate, 'item'>): string =>
  // A slice would keep the whole prompt alive; a clone does not.
  item.prompt.length < 160 ? excerpt(item.prompt, 160) : structuredClone(excerpt(item.prompt, 160));

/** A row for each of a run's debates. While the run goes on, only new debates are read. */
export class RunIndex {
  readonly scoring: Scoring;
  private readonly store: Store;
  private readonly runId: string;
  private readonly known = new Map<number, { revision: number; row: IndexedRow }>();
  private readonly facts = new Map<string, Facts>();
  private readonly searches = new Memo<WeakMap<IndexedRow, boolean>>(REMEMBERED_SEARCHES);
  private latest: Promise<{ stamp: string; rows: IndexedRow[] } | null> = Promise.resolve(null);

  constructor(store: Store, run: StoredRun) {
    this.store = store;
    this.runId = run.id;
    const outcome = outcomeRuleOf(protocolOf(run));
    this.scoring = { outcome, ledger: rulesFor({}, [run]), pairGap: pairGapOf(run) };
  }

  async rows(): Promise<IndexedRow[]> {
    const next = this.latest.then(async (last) => {
      const stamp = await this.store.debates.stamp(this.runId);
      return last?.stamp === stamp ? last : { stamp, rows: await this.catchUp() };
    });
    this.latest = next.catch(() => null);
    return (await next).rows;
  }

  rowOf(position: number, debate: Debate): IndexedRow {
    const facts = factsOf(debate, this.scoring);
    const key = JSON.stringify(facts);
    if (!this.facts.has(key)) this.facts.set(key, facts);
    const { id, category } = debate.item;
    return {
      position,
      id,
      category,
      prompt: promptOf(debate),
      facts: this.facts.get(key) as Facts,
    };
  }

  /** Reads each transcript once for a search, however often its pages are asked for. */
  async search(search: string, among: IndexedRow[], signal?: AbortSignal): Promise<IndexedRow[]> {
    const patterns = patternsOf(search);
    const results = await this.searches.get(search, '', async () => new WeakMap());
    let reads = 0;
    for (const row of among) {
      if (results.has(row)) continue;
      if (++reads % READS_PER_BREATH === 0) await breathe(undefined, { signal });
      const debate = await this.store.debates.get(this.runId, row.position);
      results.set(row, debate !== null && isFound(debate, patterns));
    }
    return among.filter((row) => results.get(row));
  }

  private async catchUp(): Promise<IndexedRow[]> {
    const { store, runId, known } = this;
    const isNew = ({ position, revision }: { position: number; revision: number }): boolean =>
      known.get(position)?.revision !== revision;
    const from =
      known.size === 0 ? 0 : (await store.debates.revisions(runId)).find(isNew)?.position;
    for await (const outline of from === undefined ? [] : store.outlines.all(runId, from)) {
      if (!isNew(outline)) continue;
      const { position, revision } = outline;
      // A parser needs the replies themselves.
      const whole = this.scoring.ledger.parser && (await store.debates.get(runId, position));
      known.set(position, { revision, row: this.rowOf(position, whole || outline.debate) });
    }
    return [...known.values()].map(({ row }) => row).sort((a, b) => a.position - b.position);
  }
}
