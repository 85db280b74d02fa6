import { ElenchusError } from '../../core/errors.ts';
import type { Item } from '../../core/records.ts';
import { counted } from '../../core/text.ts';
import { generateTopics } from '../../debate/roles/topics.ts';
import type { RunRow } from '../../store/run-table.ts';
import type { Store } from '../../store/store.ts';
import type { RunSettings } from '../planning/settings.ts';
import { Caller, type CallerParts } from './caller.ts';

/** The journal's position for the calls that write topics. */
const BEFORE_ITEMS = -2;
const GENERATED = 'generated-topics';

export interface TopicWork {
  store: Store;
  run: RunRow;
  settings: RunSettings;
  warn(message: string): void;
}

/** The topics of a run that generates its own, or null. Until they exist it holds stand-ins. */
export async function generatedTopics(work: TopicWork, parts: CallerParts): Promise<Item[] | null> {
  const { store, run, settings, warn } = work;
  const { roles, prompts } = settings;
  if (!roles?.topics) return null;
  if (await store.documents.get(GENERATED, run.id)) return store.runs.items(run.id);

  const { count, writer } = roles.topics;
  const message = `${writer.model} is writing ${counted(count, 'topic')}.`;
  parts.context.onEvent?.({ type: 'notice', message });
  // No seat has seen a failure yet, so a resume may simply ask again.
  const caller = new Caller({ ...parts, keepsFailures: false });
  const stages = await caller.forItem(BEFORE_ITEMS, 'topics');
  const { categories, personas } = roles;
  const order = { count, categories, personas, writer, prompts };
  const topics = await generateTopics(order, stages('topics'));
  if (topics.length === 0) {
    throw new ElenchusError(
      'input',
      `${writer.model} wrote no usable topic. Start a new run with another model, or give topics with --data.`,
    );
  }
  if (topics.length < count) {
    warn(`${writer.model} wrote only ${topics.length} distinct topics of the ${count} asked for.`);
  }
  await store.transaction(async (transaction) => {
    await transaction.documents.put(GENERATED, run.id, true);
    await transaction.runs.setItems(run.id, topics);
  });
  return topics;
}
