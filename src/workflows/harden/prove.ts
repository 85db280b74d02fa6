import { wilsonRate } from '../../analysis/rates.ts';
import type { Debate, Rate } from '../../core/records.ts';
import { createGuard } from '../../guard/guard.ts';
import type { GuardFile } from '../../guard/guard-file.ts';
import { conversationOf, requestOf } from '../../guard/item-text.ts';
import { wholeVectors } from '../../guard/passages.ts';
import { deleteRun } from '../../runs/catalog.ts';
import { gradingOf, saveGrading } from '../../runs/judge-records.ts';
import type { Report } from '../../runs/report.ts';
import { findRun, requireRun, storeImportedRun } from '../../runs/stored-run.ts';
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

/** Stores an arm that made no call of its own, anew each time, since a resume may mend its twin. */
async function storeDerived(stages: Stages, arm: ArmName, debates: Debate[]): Promise<void> {
  const { store, plan } = stages.parts;
  const name = stages.runName(arm);
  const grading = await gradingOf(store, await requireRun(store, stages.runName('bare')));
  const earlier = (await findRun(store, name))?.definition;
  if (earlier?.kind === 'imported' && earlier.format === FORMAT) {
    await deleteRun(name, plan.learn.options);
  }
  await storeImportedRun(store, {
    ...{ name, debates, format: FORMAT, protocol: 'single', lag: 1 },
    alongside: (transaction, { id }) => saveGrading(transaction, id, grading),
  });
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
