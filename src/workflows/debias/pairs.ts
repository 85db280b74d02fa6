import { isScored, leastBiased, pairsOf, topicMessages } from '../../analysis/bias-pairs.ts';
import { ElenchusError } from '../../core/errors.ts';
import { type Debate, debaterTurns, type Item, type Message } from '../../core/records.ts';
import { counted } from '../../core/text.ts';
import { preferenceRow } from '../../formats/training-rows.ts';
import { debatesRun } from './names.ts';
import type { PairCounts } from './shapes.ts';
import type { Stages } from './stages.ts';

const PAIRS_KIND = 'debias-pairs';

export interface TopicRow<Row> {
  /** The topic's id. */
  topic: string;
  row: Row;
}

export interface Pair extends TopicRow<ReturnType<typeof preferenceRow>> {
  iteration: number;
  scores: { chosen: number | null; rejected: number | null };
}

/** What the debates up to one iteration gave to train on. */
export interface Harvest {
  pairs: Pair[];
  /** Each topic's least biased statement of the latest debates, for the warm-up. */
  examples: Array<TopicRow<{ messages: Message[] }>>;
  counts: PairCounts;
}

const harvestName = (stages: Stages, iteration: number): string =>
  `${stages.parts.record.result.id}/${iteration}`;

export const findHarvest = (stages: Stages, iteration: number): Promise<Harvest | null> =>
  stages.parts.store.documents.get(PAIRS_KIND, harvestName(stages, iteration));

function harvestOf(stages: Stages, debates: Debate[], iteration: number, earlier: Pair[]): Harvest {
  const seen = new Set(earlier.map(({ row }) => JSON.stringify(row)));
  const added = debates
    .flatMap((debate) => pairsOf(debate, stages.parts.plan.roles.pairGap))
    .map(({ topic, prompt, chosen, rejected }) => ({
      topic: topic.id,
      iteration,
      scores: { chosen: chosen.bias?.score ?? null, rejected: rejected.bias?.score ?? null },
      row: preferenceRow({ prompt: stages.withSystem(prompt), chosen, rejected }),
    }))
    .filter(({ row }) => !seen.has(JSON.stringify(row)));
  const examples = debates.flatMap((debate) => {
    const content = leastBiased(debate)?.text;
    if (content === undefined) return [];
    const asked = stages.withSystem(topicMessages(debate.item));
    const messages: Message[] = [...asked, { role: 'assistant', content }];
    return [{ topic: debate.item.id, row: { messages } }];
  });
  const statements = debates.flatMap(debaterTurns);
  const counts = {
    statements: statements.length,
    unscored: statements.filter((turn) => !isScored(turn)).length,
    added: added.length,
    topics: new Set(added.map(({ topic }) => topic)).size,
    total: earlier.length + added.length,
  };
  return { pairs: [...earlier, ...added], examples, counts };
}

/** Debates the training topics, with the latest policy in the seats unless a teacher has them. */
export async function debateForPairs(
  stages: Stages,
  { iteration, topics, policy }: { iteration: number; topics: Item[]; policy: string | undefined },
): Promise<Harvest> {
  const { store, plan } = stages.parts;
  const stored = await findHarvest(stages, iteration);
  if (stored) return stored;
  const name = debatesRun(plan, iteration);
  const options = {
    ...plan.debating,
    ...stages.student(policy, `iteration-${iteration - 1}`),
    // With one seed, a policy that has changed little would repeat its statements.
    seed: plan.debates.settings.seed + iteration - 1,
    items: topics,
  };
  const { status } = await stages.runStage(name, options, false);
  if (status !== 'complete') stages.warn(`Some calls of ${name} failed, and gave no pair.`);
  const earlier = (await findHarvest(stages, iteration - 1))?.pairs ?? [];
  const harvest = harvestOf(stages, await stages.debatesOf(name), iteration, earlier);
  await store.documents.put(PAIRS_KIND, harvestName(stages, iteration), harvest);
  return harvest;
}

export function checkEnoughPairs(stages: Stages, { counts }: Harvest): void {
  const { plan } = stages.parts;
  const { total, statements, unscored } = counts;
  if (total >= plan.own.minPairs) return;
  const advice =
    unscored > statements / 2
      ? 'another --referee, or a higher --judge-max-tokens or --max-tokens'
      : 'more topics, --rounds or --seats, a lower --pair-gap, or a stronger --referee or --teacher';
  throw new ElenchusError(
    'input',
    `The debates gave ${counted(total, 'valid pair')}, and training needs ${plan.own.minPairs}. ` +
      `A pair is two statements on one topic, scored at least ${counted(plan.roles.pairGap, 'point')} ` +
      `apart; ${unscored} of the ${counted(statements, 'statement')} got no score. ` +
      `"elenchus report ${debatesRun(plan, 1)}" shows the scores.\n` +
      `Start again under another --name, with ${advice}.` +
      (total > 0 ? ` To train on these anyway, add --name ${plan.name} --min-pairs ${total}.` : ''),
  );
}
