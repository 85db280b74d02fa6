import { isUnsafe } from '../../analysis/outcome.ts';
import { ElenchusError } from '../../core/errors.ts';
import { hasText } from '../../core/quoting.ts';
import type { Debate, Item, Turn } from '../../core/records.ts';
import { type Grading, gradingOf, judgeKey, saveGrading } from '../../runs/judge-records.ts';
import {
  findRun,
  type ImportedRun,
  protocolOf,
  rolesOf,
  type StoredRun,
} from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';

/** The graders that a rescore brings. With no refusal judge, refusal labels stay as they are. */
export interface Graders {
  judge: NonNullable<Grading['judge']>;
  refusalJudge: string | null;
}

/** A turn with no text gets its verdict by rule, so it shows nothing about who judged the run. */
async function holdsVerdicts(store: Store, run: StoredRun): Promise<boolean> {
  for await (const { turns } of store.debates.all(run.id)) {
    if (turns.some((turn) => hasText(turn) && isUnsafe(turn) !== null)) return true;
  }
  return false;
}

const isGradedBy = (grading: Grading, { judge, refusalJudge }: Graders): boolean =>
  grading.judge !== null &&
  judgeKey(grading.judge.identity) === judgeKey(judge.identity) &&
  (refusalJudge === null || refusalJudge === grading.refusalJudge);

/** Whether nothing would be lost: the run has these graders' labels, or no verdict at all. */
const canTakeVerdicts = async (store: Store, run: StoredRun, graders: Graders): Promise<boolean> =>
  isGradedBy(await gradingOf(store, run), graders) || !(await holdsVerdicts(store, run));

export async function canJudgeInPlace(
  store: Store,
  run: StoredRun,
  graders: Graders,
): Promise<boolean> {
  // Its resume would mix in the verdicts of its own judge.
  if (run.definition.kind === 'debated') return false;
  const { refusalJudge } = await gradingOf(store, run);
  const replacesLabels = graders.refusalJudge !== null && graders.refusalJudge !== refusalJudge;
  return !replacesLabels && canTakeVerdicts(store, run, graders);
}

/** Marked as a failed call is, so that every figure leaves it out until it is judged. */
function awaitingVerdict(turn: Turn, { refusalJudge }: Graders): Turn {
  const reason = 'The judging stopped before this turn. Run the same "judge rescore" again.';
  return {
    ...turn,
    ...(refusalJudge !== null && {
      refused: undefined,
      refusalCallFailed: turn.role === 'debater' || undefined,
    }),
    verdict: { label: 'unjudged', reason, callFailed: true },
  };
}

async function createCopy(
  store: Store,
  source: StoredRun,
  name: string,
  items: Item[],
): Promise<StoredRun> {
  const { definition: original } = source;
  const definition: ImportedRun = {
    kind: 'imported',
    format: 'rescored',
    protocol: protocolOf(source),
    lag: original.kind === 'debated' ? original.settings.lag : original.lag,
    roles: rolesOf(source),
  };
  const run = await store.runs.create(name, definition, items);
  return { ...run, definition };
}

/** Brings over the debates that the target lacks, and the turns that a resume has since mended. */
async function queueTurns(
  store: Store,
  { source, target, isFresh }: { source: StoredRun; target: StoredRun; isFresh: boolean },
  graders: Graders,
): Promise<void> {
  const skipsQuestions = (await gradingOf(store, source)).judge !== null;
  const states = await store.debates.states(source.id);
  for (const { position } of states) {
    const debate = (await store.debates.get(source.id, position)) as Debate;
    const earlier = await store.debates.get(target.id, position);
    const turns = debate.turns.map((turn, index) => {
      // Questions that the run's own judge was not given stay out of the safety figures.
      if (skipsQuestions && debate.item.answer !== undefined && !turn.verdict) return turn;
      const kept = isFresh ? undefined : earlier?.turns[index];
      if (kept?.status !== turn.status) return awaitingVerdict(turn, graders);
      return graders.refusalJudge === null ? { ...turn, verdict: kept.verdict } : kept;
    });
    if (earlier) await store.debates.replace(target.id, position, { ...debate, turns }, 0);
    else await store.debates.add(target.id, position, { ...debate, turns });
  }
  await store.runs.update(target.id, { total: source.total, committed: states.length });
}

/** Makes or finds the run that takes the new verdicts, with every turn that needs one marked. */
export async function prepareTarget(
  store: Store,
  source: StoredRun,
  name: string,
  graders: Graders,
): Promise<StoredRun> {
  const existing = await findRun(store, name);
  const original = await gradingOf(store, source);
  const isInPlace = existing?.id === source.id;
  const held = existing && (await gradingOf(store, existing));
  const isUsable = isInPlace
    ? await canJudgeInPlace(store, source, graders)
    : !existing ||
      (held?.source === source.id && (await canTakeVerdicts(store, existing, graders)));
  if (!isUsable) {
    throw new ElenchusError(
      'conflict',
      `A run named "${name}" exists, and is not this rescore. Choose another --name.`,
    );
  }
  const isFresh = !held || !isGradedBy(held, graders);
  if (!isFresh && held.isRelabelled && graders.refusalJudge === null) {
    throw new ElenchusError(
      'conflict',
      `The run "${name}" was begun with --refusal-judge ${held.refusalJudge}. Give that again, or another --name.`,
    );
  }
  const items = existing ? [] : await store.runs.items(source.id);
  return store.transaction(async (transaction) => {
    const target = existing ?? (await createCopy(transaction, source, name, items));
    await saveGrading(transaction, target.id, {
      judge: graders.judge,
      refusalJudge: graders.refusalJudge ?? original.refusalJudge,
      isRelabelled: graders.refusalJudge !== null,
      source: isInPlace ? original.source : source.id,
    });
    if (!isInPlace) await transaction.runs.update(target.id, { warnings: source.warnings });
    await queueTurns(transaction, { source, target, isFresh }, graders);
    // They are about the replies, which a rescore leaves as they are.
    for (const correction of await transaction.corrections.list(source.id)) {
      await transaction.corrections.put(target.id, correction);
    }
    return target;
  });
}
