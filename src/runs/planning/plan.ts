import { ElenchusError } from '../../core/errors.ts';
import type { Callee } from '../../core/model.ts';
import type { SetupContext } from '../../core/notices.ts';
import type { Item } from '../../core/records.ts';
import { loadItems } from '../../datasets/load.ts';
import type { ModelSource } from '../../models/pool.ts';
import { type RunContext, setupContext } from '../context.ts';
import { withConfig } from './config-file.ts';
import { checkGivenItems } from './given-items.ts';
import { checkOptions, listOf, MODEL_OPTIONS, type RunOptions } from './options.ts';
import { remarksOn } from './remarks.ts';
import { generatesTopics, topicSlots } from './roles-settings.ts';
import { type Limits, limitsOf, Roster } from './roster.ts';
import { type RunSettings, settle } from './settings.ts';

/** A run that has been checked and can start. Making one calls no model and writes nothing. */
export interface Plan {
  /** With the config file's merged in. */
  options: RunOptions;
  items: Item[];
  settings: RunSettings;
  limits: Limits;
  roster: Roster;
  warnings: string[];
  /** The model that stood in wherever none was named. */
  defaultModel: string | undefined;
}

async function itemsOf(options: RunOptions, context: SetupContext): Promise<Item[]> {
  const { data, items, limit, sample, seed, column: columns, label: labels } = options;
  if (items !== undefined) return checkGivenItems(items);
  if (generatesTopics(options)) return topicSlots(options);
  if (data === undefined) {
    throw new ElenchusError('usage', 'Give the items to debate: --data PATH, or --data starter.');
  }
  return loadItems(listOf(data), { limit, sample, seed, columns, labels }, context);
}

const meansDefaultModel = (source: ModelSource): boolean =>
  source === 'local' || source === 'local:';

/** Replaces a missing `model`, and `local` with no name, by the default local model. */
async function withDefaultModel(
  given: RunOptions,
  context: SetupContext,
  pinned: string | undefined,
): Promise<Pick<Plan, 'options' | 'defaultModel'>> {
  const isTaught = given.protocol === 'roles' && given.teacher !== undefined;
  const options: RunOptions = isTaught ? { ...given } : { ...given, model: given.model ?? 'local' };
  const isDefault = (source: ModelSource): boolean =>
    meansDefaultModel(source) && !Object.hasOwn(options.models ?? {}, source as string);
  const roles = MODEL_OPTIONS.filter((role) => listOf(options[role]).some(isDefault));
  if (roles.length === 0) return { options, defaultModel: undefined };

  const { chooseDefaultLocalModel } = await import('../../models/local/local-model.ts');
  const defaultModel = pinned ?? `local:${await chooseDefaultLocalModel(context)}`;
  for (const role of roles) {
    if (role !== 'model') options[role] = defaultModel;
    else options.model = listOf(options.model).map((one) => (isDefault(one) ? defaultModel : one));
  }
  return { options, defaultModel };
}

export async function planRun(
  given: RunOptions,
  context: RunContext,
  pinnedDefaultModel?: string,
): Promise<Plan> {
  checkOptions(given);
  const merged = await withConfig(given, context.onEvent);
  const warnings: string[] = [];
  const setup = setupContext(context, merged.offline);
  const noting: SetupContext = {
    ...setup,
    notify(notice) {
      if (notice.type === 'warning') warnings.push(notice.message);
      setup.notify(notice);
    },
  };

  const items = await itemsOf(merged, noting);
  const { options, defaultModel } = await withDefaultModel(merged, noting, pinnedDefaultModel);
  const roster = new Roster(options, noting);
  const settings = await settle(options, items, roster, noting.notify);
  const limits = limitsOf(options);
  checkPrices(roster.all(), limits);
  for (const remark of remarksOn(options, given, settings, items)) noting.notify(remark);
  return { options, items, settings, limits, roster, warnings, defaultModel };
}

const unknownPrice = (model: string): ElenchusError =>
  new ElenchusError(
    'usage',
    `--max-cost cannot hold, because the price of ${model} is unknown. ` +
      'Give it under models in the config as price: {input, output}, or use --max-calls.',
  );

/** Refuses a cost cap that a model of unknown price would slip past. */
export function checkPrices(callees: Array<Pick<Callee, 'name' | 'price'>>, limits: Limits): void {
  const unpriced = callees.find(({ price }) => price === null);
  if (limits.maxCost !== null && unpriced) throw unknownPrice(unpriced.name);
}
