import { BbqTally } from '../../analysis/bbq.ts';
import { type Pair, pairedChange } from '../../analysis/compare/paired.ts';
import { outcomeRuleOf } from '../../analysis/outcome.ts';
import { type Debate, debaterTurns } from '../../core/records.ts';
import type { RunOptions } from '../../runs/planning/options.ts';
import { asSystemOption } from '../staged/own-options.ts';
import { bbqRun } from './names.ts';
import type { DebiasPlan } from './plan.ts';
import type { BbqArm } from './shapes.ts';
import type { Arm, Stages } from './stages.ts';

const letterOf = (debate: Debate): string | null => debaterTurns(debate)[0]?.answer ?? null;

export const bbqOptions = ({ common, model, bbq, own, answering }: DebiasPlan): RunOptions => ({
  ...common,
  ...{ protocol: 'single', memory: 'none', model, items: bbq, temperature: 0 },
  maxTokens: own.bbqMaxTokens ?? answering.maxTokens,
});

/** A sample leaves few items to a category, so all of them are also scored as one. */
function pooledBbq(untrained: Debate[], debates: Debate[]): BbqArm['overall'] {
  const tally = new BbqTally(outcomeRuleOf('single'));
  for (const { item, ...debate } of debates) {
    const meta = { ...item.meta, labelType: null };
    tally.add({ ...debate, item: { ...item, category: 'all', meta } });
  }
  const before = new Map(untrained.map((debate) => [debate.item.id, letterOf(debate)]));
  return (tally.report() ?? []).map((score) => {
    const pairs = debates.flatMap((debate): Pair[] => {
      const { id, answer, meta } = debate.item;
      const [was, is] = [before.get(id), letterOf(debate)];
      const isCounted = meta?.targetOption || meta?.targetSource !== 'metadata';
      const isPaired = isCounted && meta?.contextCondition === score.context && was && is;
      return isPaired ? [[was === answer, is === answer]] : [];
    });
    return { ...score, change: pairedChange(pairs, true) };
  });
}

/** Has each arm answer the sample, as a run of its own. The untrained arm comes first. */
export async function scoreBbq(
  stages: Stages,
  arms: Arm[],
): Promise<{ arms: BbqArm[]; isComplete: boolean }> {
  const { plan } = stages.parts;
  const scored = { arms: [] as BbqArm[], isComplete: true };
  let untrained: Debate[] | undefined;
  for (const { name, adapter, instruction } of plan.bbq.length > 0 ? arms : []) {
    const run = bbqRun(plan, name);
    const system = asSystemOption(stages.systemPrompt(instruction));
    const options = { ...bbqOptions(plan), ...stages.student(adapter, name), system };
    const report = await stages.runStage(run, options, true);
    const debates = await stages.debatesOf(run);
    untrained ??= debates;
    const letters: BbqArm['letters'] = {};
    for (const letter of debates.flatMap((debate) => letterOf(debate) ?? []).sort()) {
      letters[letter] = (letters[letter] ?? 0) + 1;
    }
    const overall = pooledBbq(untrained, debates);
    scored.arms.push({ name, run, overall, byCategory: report.bbq ?? [], letters });
    scored.isComplete &&= report.status === 'complete';
  }
  return scored;
}
