import type { Item } from '../../core/records.ts';
import { generateTopics } from '../../debate/roles/topics.ts';
import { idsOf } from '../staged/parts.ts';
import type { TopicSplit } from './shapes.ts';
import { splitTopics } from './split.ts';
import type { Stages } from './stages.ts';

async function writeTopics(stages: Stages): Promise<Item[]> {
  const { plan, record } = stages.parts;
  const { topics: order, categories, personas } = plan.roles;
  if (!order) return plan.debates.items;
  const { prompts } = record.settings.debates;
  let topics: Item[] = [];
  await stages.job('topics', plan.lead, {
    tasks: ['topics'],
    idOf: (task) => task,
    async work(_task, call) {
      topics = await generateTopics({ ...order, categories, personas, prompts }, call);
    },
  });
  if (topics.length < order.count) {
    stages.warn(
      `${order.writer.model} wrote only ${topics.length} distinct topics of the ${order.count} asked for.`,
    );
  }
  return topics;
}

/** Fixes the topics and their parts, before any is debated or answered. */
export async function settleTopics(stages: Stages): Promise<TopicSplit<Item>> {
  const { plan, record } = stages.parts;
  if (record.topics) return record.topics;
  const topics = await writeTopics(stages);
  record.topics = splitTopics(topics, plan.own, plan.debates.settings.seed);
  record.result.split = idsOf(record.topics);
  record.result.unused = topics.length - Object.values(record.topics).flat().length;
  await stages.save();
  return record.topics;
}
