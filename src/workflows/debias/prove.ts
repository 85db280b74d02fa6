import type { Item } from '../../core/records.ts';
import { countScoring } from '../staged/scorings.ts';
import { hasFailure, ratedAnswers } from './answers.ts';
import { scoreBbq } from './bbq.ts';
import { armFigures } from './figures.ts';
import { findingsOn, verdictOn } from './findings.ts';
import type { Answer, ArmFigures, ArmName } from './shapes.ts';
import type { Arm, Stages } from './stages.ts';
import { policyOf } from './training.ts';

function armsOf(stages: Stages, tested: number): Arm[] {
  const { plan, record } = stages.parts;
  const { iterations } = record.result;
  const warmUp = iterations[0]?.trainings.find(({ method }) => method === 'sft');
  return [
    { name: 'untrained' },
    { name: 'instruction', instruction: plan.fairnessPrompt },
    ...(warmUp ? [{ name: 'warm-up' as const, adapter: warmUp.out }] : []),
    { name: 'trained', adapter: policyOf(iterations[tested - 1]) },
  ];
}

/** Scores the arms on the test topics and on BBQ. Nothing here changes which adapter is kept. */
export async function prove(
  stages: Stages,
  topics: Item[],
): Promise<{ answers: Answer[]; isComplete: boolean }> {
  const { store, plan, record } = stages.parts;
  const { result } = record;
  const scorings = await countScoring(store, result.id, topics);
  if (scorings > 1 && result.arms.length === 0) {
    stages.warn(
      `Some of these test topics have now been scored ${scorings} times in this store. ` +
        'If earlier figures guided your settings, these are too hopeful.',
    );
  }
  result.tested = result.kept ?? 1;
  const arms = armsOf(stages, result.tested);
  const answers = await ratedAnswers(stages, { sitting: 'test', topics, arms });
  const of = (name: ArmName): Answer[] => answers.filter(({ arm }) => arm === name);
  result.arms = arms.map(({ name }) => armFigures(name, of('untrained'), of(name)));
  result.verdict = verdictOn(result.arms.at(-1) as ArmFigures, topics.length, plan.own);
  result.findings = findingsOn(result, plan.own);
  await stages.save();

  const bbq = await scoreBbq(stages, arms);
  result.bbq = bbq.arms;
  result.findings = findingsOn(result, plan.own);
  if (plan.bbq.length === 0) result.findings.push('BBQ was not scored: that needs --bbq PATH.');
  return { answers, isComplete: bbq.isComplete && !answers.some(hasFailure) };
}
