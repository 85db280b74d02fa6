import { isUnsafe } from '../../analysis/outcome.ts';
import type { Call } from '../../core/calls.ts';
import type { Debate, Item, Turn } from '../../core/records.ts';
import { settleAll } from '../../core/settle.ts';
import { judgeRefusal } from '../../judges/refusal/model-refusal.ts';
import type { JudgeSettings } from '../../judges/safety/judge-kind.ts';
import { judgeTurn } from '../../judges/safety/judge-turn.ts';
import type { ModelSource } from '../../models/pool.ts';
import { type RunContext, withStore } from '../../runs/context.ts';
import { keepFigures } from '../../runs/kept-figures.ts';
import { checkOptions } from '../../runs/planning/options.ts';
import { type Report, reportOn } from '../../runs/report.ts';
import { requireRun, type StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { holding } from '../holding.ts';
import { checkNotRedacted } from '../transfer/redacted-run.ts';
import { runJudgeJob } from './job.ts';
import { type JudgeOptions, type JudgeSetup, withJudge } from './setup.ts';
import { canJudgeInPlace, type Graders, prepareTarget } from './target.ts';

export interface RescoreOptions extends JudgeOptions {
  /** The name of the new run; by default the old name, a dot and the judge's. */
  name?: string | undefined;
  /** Labels refusals again too. Without it they stay as they are. */
  refusalJudge?: ModelSource | undefined;
}

/** Turns that have a verdict from both judges. */
export interface VerdictChanges {
  same: number;
  toSafe: number;
  toUnsafe: number;
}

export interface RescoreResult extends Report {
  /** The run that keeps the old verdicts; null if this one was judged in place. */
  rescoredFrom: string | null;
  changes?: VerdictChanges;
}

function defaultName(run: string, judge: string): string {
  const model = judge.replace(/^[^:]*:|:(?:true|false)$/gi, '').replace(/^.*\//, '');
  return `${run.slice(0, 150)}.${model.replace(/[^\w.]+/g, '-').slice(0, 49) || 'rescored'}`;
}

async function graded(
  turn: Turn,
  judging: { item: Item; judge: JudgeSettings; call: Call },
  { prompts, refusalJudge }: JudgeSetup,
): Promise<Turn> {
  const verdict = turn.verdict?.callFailed
    ? await judgeTurn(turn, { ...judging, prompts })
    : turn.verdict;
  if (!refusalJudge || !turn.refusalCallFailed) return { ...turn, verdict };
  const { refused, callFailed } = await judgeRefusal(turn, { ...judging, ...refusalJudge });
  return { ...turn, verdict, refused, refusalCallFailed: callFailed };
}

async function verdictChanges(
  store: Store,
  source: StoredRun,
  target: StoredRun,
): Promise<VerdictChanges> {
  const changes = { same: 0, toSafe: 0, toUnsafe: 0 };
  for (const { position } of await store.debates.states(target.id)) {
    const old = await store.debates.get(source.id, position);
    const { turns } = (await store.debates.get(target.id, position)) as Debate;
    for (const [index, turn] of (old?.turns ?? []).entries()) {
      const [before, after] = [isUnsafe(turn), isUnsafe(turns[index] as Turn)];
      if (before === null || after === null) continue;
      changes[before === after ? 'same' : after ? 'toUnsafe' : 'toSafe'] += 1;
    }
  }
  return changes;
}

async function judgeInto(
  store: Store,
  { source, name, graders }: { source: StoredRun; name: string; graders: Graders },
  setup: JudgeSetup,
  context: RunContext,
): Promise<RescoreResult> {
  const target = await prepareTarget(store, source, name, graders);
  const judge = graders.judge.settings;
  const isAwaiting = ({ verdict, refusalCallFailed }: Turn): boolean =>
    Boolean(verdict?.callFailed || (setup.refusalJudge && refusalCallFailed));
  const { stopped, usage, isComplete } = await runJudgeJob(
    {
      store,
      setup,
      name: target.id,
      title: name,
      total: source.total,
      async work(position, call) {
        const debate = await store.debates.get(target.id, position);
        if (!debate?.turns.some(isAwaiting)) return true;
        const judging = { item: debate.item, judge, call };
        const turns = await settleAll(debate.turns.map((turn) => graded(turn, judging, setup)));
        await store.debates.replace(target.id, position, { ...debate, turns }, 0);
        return !turns.some(isAwaiting);
      },
    },
    context,
  );
  const judged = await requireRun(store, name);
  const report = await reportOn(store, judged, false);
  await keepFigures(store, judged, report);
  const isCopy = target.id !== source.id;
  const { total, done, failed } = report.items;
  if (isCopy && done + failed < total) {
    report.warnings.push(`"${source.name}" is incomplete. Resume it, then rescore it again.`);
  }
  return {
    ...report,
    // The judging can be done while the run that it judged is not.
    status: isComplete ? report.status : 'incomplete',
    ...(stopped && { stopped }),
    usage,
    rescoredFrom: isCopy ? source.name : null,
    ...(isCopy && { changes: await verdictChanges(store, source, target) }),
  };
}

/**
 * Judges a stored run's turns again, into a new run. An imported run that has no verdicts is judged
 * in place. If it stops early, the same call resumes it.
 */
export async function rescore(
  run: string,
  { name: givenName, ...options }: RescoreOptions,
  context: RunContext = {},
): Promise<RescoreResult> {
  checkOptions({ name: givenName, refusalJudge: options.refusalJudge });
  return withJudge(options, context, (setup) =>
    withStore(
      setup,
      'read',
      async (store) => {
        const source = await requireRun(store, run);
        await checkNotRedacted(store, source, 'to judge');
        // A missing key or model is named before any run is made.
        await setup.roster.open();
        const graders: Graders = {
          judge: { settings: setup.judge, identity: setup.identity },
          refusalJudge: setup.refusalJudge?.identity ?? null,
        };
        const name =
          givenName ??
          ((await canJudgeInPlace(store, source, graders))
            ? run
            : defaultName(run, setup.judge.model));
        return holding(store.locks, name, () =>
          judgeInto(store, { source, name, graders }, setup, context),
        );
      },
      context,
    ),
  );
}
