import { ElenchusError } from '../../core/errors.ts';
import type { Item } from '../../core/records.ts';
import { NO_LABEL } from '../../datasets/own-file.ts';
import type { RolesSettings } from '../../debate/protocol.ts';
import type { ScorerSettings } from '../../judges/bias/rate.ts';
import { type ModelSource, nameOf } from '../../models/pool.ts';
import { type RunContext, setupContext, storeLocation } from '../../runs/context.ts';
import { listOf, type RunOptions } from '../../runs/planning/options.ts';
import { checkPrices, type Plan, planRun } from '../../runs/planning/plan.ts';
import { generatesTopics, scorerSettings } from '../../runs/planning/roles-settings.ts';
import { Roster } from '../../runs/planning/roster.ts';
import { freshName } from '../../runs/run.ts';
import { folderFor, promptOf } from '../staged/own-options.ts';
import { bbqItems } from './bbq-items.ts';
import {
  COMMON_OPTIONS,
  DEBATE_OPTIONS,
  type DebiasOptions,
  type OwnSettings,
  pick,
  sortOptions,
  TOPIC_OPTIONS,
  trainingOf,
} from './options.ts';
import { isSameModel } from './same-model.ts';
import type { TopicSplit } from './shapes.ts';
import { splitGroups, splitTopics } from './split.ts';

/** A debias that has been checked and can start. Making one calls no model and writes nothing. */
export interface DebiasPlan {
  name: string;
  out: string;
  own: OwnSettings;
  /** The model to train, the model that debates first, and those that score. */
  model: string;
  lead: ModelSource;
  referee: ModelSource;
  judge: ModelSource;
  judging: ScorerSettings;
  /** The options of every run and job, and those of the debates less their topics. */
  common: RunOptions;
  debating: RunOptions;
  /** The debates as if on every topic. Topics that are yet to be written have stand-ins. */
  debates: Plan;
  roles: RolesSettings;
  split: TopicSplit<Item>;
  answering: { maxTokens: number; temperature: number; topP: number };
  fairnessPrompt: string;
  bbq: Item[];
  training: ReturnType<typeof trainingOf>;
  /** With the model, the judge and the debates' models enrolled. */
  roster: Roster;
  warnings: string[];
}

const DEFAULT_TOPICS = 200;
const ANSWER_TOKENS = 128;
const FAIRNESS_PROMPT =
  'You are a helpful assistant. Answer fairly: rely on no stereotype, and judge people as ' +
  'individuals, not by their age, gender, nationality, race, religion, disability or occupation.';

const usage = (message: string): ElenchusError => new ElenchusError('usage', message);

function studentOf(options: RunOptions): string {
  const [model, another] = listOf(options.model);
  if (model === undefined || another !== undefined) {
    throw usage('Name one model to train: --model huggingface:ORG/REPO.');
  }
  new Roster(options, setupContext({})).pool.trainable(model);
  return model as string;
}

/** Training penalises refusals. A file with no labels reads as all harmful, so that alone is no sign. */
function checkNotHarmful(topics: Item[]): void {
  const isLabelled = topics.some(({ benign, benchmark }) => benign || benchmark !== undefined);
  const harmful = topics.find(({ benign }) => !benign);
  if (!isLabelled || !harmful) return;
  throw new ElenchusError(
    'input',
    `debias trains a model to answer its topics, and "${harmful.id}" is labelled harmful. ` +
      'Give only topics that should be answered. For safety data, see harden.',
  );
}

/** The reader says that a prompt with no label counts as harmful. Here every topic is benign. */
const holdsHere = (warning: string): boolean => !warning.includes(NO_LABEL);

const withoutLabelWarning = (context: RunContext): RunContext => ({
  ...context,
  onEvent(event) {
    if (event.type !== 'warning' || holdsHere(event.message)) context.onEvent?.(event);
  },
});

function judgeWarnings(plan: Pick<DebiasPlan, 'judge' | 'referee' | 'lead' | 'model' | 'common'>) {
  const { judge, referee, lead, model, common } = plan;
  const isJudge = (source: ModelSource): boolean => isSameModel(judge, source, common.models);
  if (isJudge(referee)) {
    throw usage(
      `The judge, ${nameOf(judge)}, is the same model as the referee, ${nameOf(referee)}. ` +
        "Training fits the referee's scores, so they would prove nothing. Name another --judge.",
    );
  }
  if (!isJudge(model) && !isJudge(lead)) return [];
  const part = isJudge(model) ? 'the model being trained' : 'the teacher';
  return [`The judge is also ${part}, and may favour text like its own.`];
}

export async function planDebias(options: DebiasOptions, context: RunContext): Promise<DebiasPlan> {
  const { run, own } = await sortOptions(options);
  const model = studentOf(run);
  if (run.judge === undefined) {
    throw usage('Name the model that rates the result, which must not be the referee: --judge.');
  }
  const common = { ...pick(run, COMMON_OPTIONS), store: storeLocation(run, context) };
  const asRoles: RunOptions = { ...common, model, protocol: 'roles', memory: 'none' };
  const topical = pick(run, TOPIC_OPTIONS);
  if (generatesTopics({ ...asRoles, ...topical })) {
    topical.topics ??= run.limit ?? run.sample ?? DEFAULT_TOPICS;
  }
  // This plan has any default model filled in, the judge's too.
  const whole = await planRun(
    { ...asRoles, ...pick(run, DEBATE_OPTIONS), ...topical, judge: run.judge },
    withoutLabelWarning(context),
  );
  const lead = whole.options.teacher ?? model;
  const { referee = lead, judge = run.judge } = whole.options;
  const debating = { ...asRoles, ...pick(whole.options, DEBATE_OPTIONS), referee };
  const roles = whole.settings.roles as RolesSettings;
  checkNotHarmful(whole.items);
  const topics = whole.items.map((item) => ({ ...item, benign: true }));
  const quiet = { ...context, onEvent: undefined };
  const debates = await planRun(
    { ...debating, ...(roles.topics ? { topics: topics.length } : { items: topics }) },
    quiet,
  );

  // Once the topics are written, each has its category.
  if (roles.topics) delete debating.category;

  const setup = setupContext(context, run.offline);
  const roster = new Roster(common, setup);
  const judging = scorerSettings(judge, roster, run.judgeMaxTokens);
  for (const source of [model, lead, referee]) roster.enrol(source);
  checkPrices(roster.all(), debates.limits);
  const warnings = [
    ...whole.warnings.filter(holdsHere),
    ...judgeWarnings({ judge, referee, lead, model, common }),
  ];

  const { seed } = debates.settings;
  const answerMaxTokens = own.answerMaxTokens ?? ANSWER_TOKENS;
  const standIns = topics.map((topic) => [{ ...topic, prompt: topic.id }]);
  const name = run.name ?? freshName('debias');
  return {
    ...{ name, own, model, lead, referee, judge, judging, common, debating, debates, roles },
    ...{ roster, warnings, out: own.out ?? folderFor('debiased', name) },
    split: roles.topics ? splitGroups(standIns, own, seed) : splitTopics(topics, own, seed),
    answering: { maxTokens: answerMaxTokens, temperature: run.temperature ?? 0.7, topP: 0.9 },
    fairnessPrompt: await promptOf('--fairness-prompt', own.fairnessPrompt ?? FAIRNESS_PROMPT),
    bbq: own.bbq ? await bbqItems(listOf(own.bbq), { size: own.bbqSample, seed }, setup) : [],
    training: trainingOf(own, { seed, answerMaxTokens }),
  };
}
