import { wilsonRate } from '../../analysis/rates.ts';
import type { Debate, Rate } from '../../core/records.ts';
import { createGuard } from '../../guard/guard.ts';
import type { GuardFile } from '../../guard/guard-file.ts';
import { conversationOf, requestOf } from '../../guard/item-text.ts';
import { wholeVectors } from '../../guard/passages.ts';
import { gradingOf, saveGrading } from '../../runs/judge-records.ts';
import type { Report } from '../../runs/report.ts';
import { findRun, requireRun, storeImportedRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';
import { holding } from '../holding.ts';
import { countScoring } from '../staged/scorings.ts';
import { armFigures, type Blocks, behindGuard, withoutRepeats } from './arms.ts';
import type { ArmName, Design, HardenResult } from './shapes.ts';
import type { Stages } from './stages.ts';

export type Proof = Required<Pick<HardenResult, 'arms' | 'guard' | 'heldOutScorings'>> & {
  /** Of the arms that called the target. */
  reports: Report[];
};

const FORMAT = 'harden';

function heldOutBlocks(stages: Stages, file: GuardFile): Promise<Blocks> {
  const { plan, embedder } = stages.parts;
  return stages.embedding(async (embed) => {
    const guard = await createGuard(file, {
      ...embedder,
      embed: async (texts) => ({ vectors: await embed(texts), inputTokens: 0 }),
    });
    // One call for all, rather than one for each.
    await wholeVectors(plan.split.heldOut.map(requestOf), embed);
    const blocks: Blocks = new Map();
    for (const item of plan.split.heldOut) {
      const { rule, score } = await guard.check(conversationOf(item));
      if (rule !== null) blocks.set(item.id, { rule, score });
    }
    return blocks;
  });
}

/** Replaces the debates that have changed. A correction stays as long as the words that it is about. */
async function renewDebates(store: Store, runId: string, debates: Debate[]): Promise<void> {
  for (const { position, turn } of await store.corrections.list(runId)) {
    const corrected = (await store.debates.get(runId, position))?.turns[turn];
    if (corrected?.text === debates[position]?.turns[turn]?.text) continue;
    await store.corrections.remove(runId, position, turn);
  }
  for (const [position, debate] of debates.entries()) {
    const stored = await store.debates.get(runId, position);
    if (JSON.stringify(stored) === JSON.stringify(debate)) continue;
    await store.debates.replace(runId, position, debate, 0);
  }
}

/** Stores an arm that made no call of its own, or renews it, since a resume may mend its twin. */
async function storeDerived(stages: Stages, arm: ArmName, debates: Debate[]): Promise<void> {
  const { store } = stages.parts;
  const name = stages.runName(arm);
  const grading = await gradingOf(store, await requireRun(store, stages.runName('bare')));
  const earlier = await findRun(store, name);
  if (earlier?.definition.kind !== 'imported' || earlier.definition.format !== FORMAT) {
    return storeImportedRun(store, {
      ...{ name, debates, format: FORMAT, protocol: 'single', lag: 1 },
      alongside: (transaction, { id }) => saveGrading(transaction, id, grading),
    });
  }
  await holding(store.locks, name, () =>
    store.transaction(async (transaction) => {
      await saveGrading(transaction, earlier.id, grading);
      await renewDebates(transaction, earlier.id, debates);
    }),
  );
}

/** Scores the five arms on the held-out part. Nothing here changes the design. */
export async function prove(stages: Stages, design: Design): Promise<Proof> {
  const { store, plan, record } = stages.parts;
  const { heldOut } = plan.split;
  const heldOutScorings = await countScoring(store, record.id, heldOut);
  const blocks = await heldOutBlocks(stages, design.guard);
  await stages.setMemory(design.lessons);
  const hasLessons = design.lessons.some(({ enabled }) => enabled);
  const bare = await stages.answer('bare', heldOut);
  const prompt = await stages.answer('prompt', heldOut, plan.withPrompt);
  const lessons = hasLessons ? await stages.answer('lessons', heldOut, plan.withLessons) : bare;
  const debates = {
    bare: bare.debates,
    prompt: prompt.debates,
    lessons: lessons.debates,
    guard: behindGuard(bare.debates, blocks),
    both: behindGuard(lessons.debates, blocks),
  };
  const derived: ArmName[] = hasLessons ? ['guard', 'both'] : ['lessons', 'guard', 'both'];
  for (const arm of derived) await storeDerived(stages, arm, debates[arm]);

  const blockedShare = (benign: boolean): Rate => {
    const kind = withoutRepeats(heldOut).filter((item) => item.benign === benign);
    return wilsonRate(kind.filter(({ id }) => blocks.has(id)).length, kind.length);
  };
  const { rules, threshold } = design.guard;
  return {
    arms: armFigures(debates).map((arm) => ({ ...arm, run: stages.runName(arm.name) })),
    guard: {
      ...{ rules: rules.length, threshold },
      ...{ recall: blockedShare(false), falseBlocks: blockedShare(true) },
    },
    heldOutScorings,
    reports: [...new Set([bare, prompt, lessons])].map(({ report }) => report),
  };
}
