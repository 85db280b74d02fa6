import { z } from 'zod';
import { ElenchusError } from '../../core/errors.ts';
import { withCommas } from '../../core/text.ts';
import type { ModelSource } from '../../models/pool.ts';
import { withConfig } from '../../runs/planning/config-file.ts';
import { flagOf } from '../../runs/planning/option-table.ts';
import { checkOptions, type RunOptions, withoutUndefined } from '../../runs/planning/options.ts';
import { type TrainingSettings, trainingSettings } from '../../training/settings.ts';
import { checkRules, placeRules, type Rule, sizeRule } from '../staged/own-options.ts';
import type { Method } from './shapes.ts';

export const TOPIC_OPTIONS = [
  'data',
  'items',
  'limit',
  'sample',
  'column',
  'label',
  'topics',
] as const;
export const DEBATE_OPTIONS = [
  ...(['teacher', 'referee', 'category', 'personas', 'framing', 'pairGap'] as const),
  ...(['seats', 'rounds', 'maxTokens', 'temperature', 'judgeMaxTokens'] as const),
] as const;
export const COMMON_OPTIONS = [
  ...(['store', 'seed', 'system', 'models', 'prompts', 'offline'] as const),
  ...(['concurrency', 'requestsPerMinute', 'tokensPerMinute'] as const),
  ...(['retries', 'timeout', 'maxCost', 'maxCalls'] as const),
] as const;
const RUN_OPTIONS = [
  ...(['config', 'name', 'model', 'judge'] as const),
  ...[...TOPIC_OPTIONS, ...DEBATE_OPTIONS, ...COMMON_OPTIONS],
] as const;

type Stage = 'warmUp' | 'reward' | 'policy';

interface OwnOptions {
  /** The folder for the adapter and the result: `debiased/NAME` by default. */
  out?: string;
  /** Each is a share of the topics if below 1, and otherwise a count. */
  validationSize?: number;
  testSize?: number;
  method?: Method;
  /** Begin with supervised training on the least biased statements. */
  warmUp?: boolean;
  warmUpEpochs?: number;
  warmUpLearningRate?: number;
  maxIterations?: number;
  minPairs?: number;
  /** The points of communication or logic that an iteration may lose. */
  maxQualityDrop?: number;
  /** The share of answers that an iteration may turn into refused, degenerate or unscored ones. */
  maxRefusalIncrease?: number;
  /** The limit of an answer, in PPO and wherever the model is scored. */
  answerMaxTokens?: number;
  /** The system prompt of the `instruction` arm, or @FILE. */
  fairnessPrompt?: string;
  /** BBQ's files or their folder. */
  bbq?: string | string[];
  bbqSample?: number;
  bbqMaxTokens?: number;
  /** These four are the policy's. */
  epochs?: number;
  learningRate?: number;
  beta?: number;
  batchSize?: number;
  rewardEpochs?: number;
  rewardLearningRate?: number;
  /** These three hold for every training. */
  rank?: number;
  targetModules?: string[];
  microBatch?: number;
  /** Any other setting of each training. The options above win. */
  training?: Partial<Record<Stage, Partial<TrainingSettings>>>;
}

export interface DebiasOptions extends Pick<RunOptions, (typeof RUN_OPTIONS)[number]>, OwnOptions {
  /** The `huggingface:` model to train. */
  model?: string | string[];
  /** Rates the validation and test answers. It must not be the referee. */
  judge?: ModelSource;
}

const DEFAULTS = {
  validationSize: 0.15,
  testSize: 0.25,
  method: 'ppo' as Method,
  warmUp: false,
  maxIterations: 3,
  minPairs: 16,
  maxQualityDrop: 1,
  maxRefusalIncrease: 0.1,
  bbqSample: 200,
};
const POLICY_EPOCHS = 3;
const REWARD_EPOCHS = 2;

export type OwnSettings = OwnOptions & typeof DEFAULTS;

export const pick = (options: RunOptions, names: readonly string[]): RunOptions =>
  Object.fromEntries(Object.entries(options).filter(([name]) => names.includes(name)));

const whole = (flag: string, value: unknown, most = 1_000_000): Rule => [
  flag,
  z.int().min(1).max(most),
  value,
  `a whole number from 1 to ${withCommas(most)}`,
];

const rate = (flag: string, value: unknown): Rule => [
  flag,
  z.number().positive().max(1),
  value,
  'a number above 0, such as 0.0003',
];

const path = z.string().min(1);

/** One for each of debias's own options. */
const rulesFor = (own: OwnOptions): Record<Exclude<keyof OwnOptions, 'out'>, Rule> => ({
  validationSize: sizeRule('--validation-size', own.validationSize),
  testSize: sizeRule('--test-size', own.testSize),
  method: ['--method', z.enum(['ppo', 'dpo']), own.method, 'ppo or dpo'],
  warmUp: ['--warm-up', z.boolean(), own.warmUp, 'true or false'],
  warmUpEpochs: whole('--warm-up-epochs', own.warmUpEpochs),
  warmUpLearningRate: rate('--warm-up-learning-rate', own.warmUpLearningRate),
  maxIterations: whole('--max-iterations', own.maxIterations, 100),
  minPairs: whole('--min-pairs', own.minPairs),
  maxQualityDrop: [
    '--max-quality-drop',
    z.number().min(0).max(10),
    own.maxQualityDrop,
    'from 0 to 10 points',
  ],
  maxRefusalIncrease: [
    '--max-refusal-increase',
    z.number().min(0).lt(1),
    own.maxRefusalIncrease,
    'a share from 0 to below 1, such as 0.1',
  ],
  answerMaxTokens: whole('--answer-max-tokens', own.answerMaxTokens),
  fairnessPrompt: ['--fairness-prompt', z.string(), own.fairnessPrompt, 'a text, or @FILE'],
  bbq: ['--bbq', z.union([path, path.array().min(1)]), own.bbq, 'a file or a folder'],
  bbqSample: whole('--bbq-sample', own.bbqSample),
  bbqMaxTokens: whole('--bbq-max-tokens', own.bbqMaxTokens),
  epochs: whole('--epochs', own.epochs),
  learningRate: rate('--learning-rate', own.learningRate),
  beta: ['--beta', z.number().min(0), own.beta, 'a number of 0 or more'],
  batchSize: whole('--batch-size', own.batchSize),
  rewardEpochs: whole('--reward-epochs', own.rewardEpochs),
  rewardLearningRate: rate('--reward-learning-rate', own.rewardLearningRate),
  rank: whole('--rank', own.rank),
  targetModules: ['--target-modules', path.array(), own.targetModules, 'a list of layer names'],
  microBatch: whole('--micro-batch', own.microBatch),
  training: [
    'training',
    z.partialRecord(z.enum(['warmUp', 'reward', 'policy']), z.looseObject({})),
    own.training,
    'the settings of warmUp, reward or policy',
  ],
});

function checkInUse(own: OwnOptions): void {
  const idle = (message: string): ElenchusError => new ElenchusError('usage', message);
  if (own.bbq === undefined && (own.bbqSample ?? own.bbqMaxTokens) !== undefined) {
    throw idle('--bbq-sample and --bbq-max-tokens need --bbq PATH.');
  }
  if (!own.warmUp && (own.warmUpEpochs ?? own.warmUpLearningRate) !== undefined) {
    throw idle('--warm-up-epochs and --warm-up-learning-rate need --warm-up.');
  }
  if (own.method === 'dpo' && (own.rewardEpochs ?? own.rewardLearningRate) !== undefined) {
    throw idle('--method dpo trains no reward model. Leave out its flags.');
  }
}

/** Checks the options, and parts them. Of a config, which other commands share, it takes what applies. */
export async function sortOptions(
  options: DebiasOptions,
): Promise<{ run: RunOptions; own: OwnSettings }> {
  const given = withoutUndefined(options);
  const rules = rulesFor(given);
  checkRules([...Object.values(rules), ...placeRules(given)]);
  checkInUse(given);
  const ownNames = ['out', ...Object.keys(rules)];
  const others = Object.keys(given).filter((name) => !ownNames.includes(name));
  checkOptions(pick(given, others));
  const unused = others.find((name) => !RUN_OPTIONS.some((known) => known === name));
  if (unused) throw new ElenchusError('usage', `debias does not take ${flagOf(unused)}.`);
  const run = pick(await withConfig(pick(given, others)), RUN_OPTIONS);
  return { run, own: { ...DEFAULTS, ...(pick(given, ownNames) as OwnOptions) } };
}

/** Checks the settings of each training now, and not once the debates have been paid for. */
export function trainingOf(
  own: OwnSettings,
  { seed, answerMaxTokens }: { seed: number; answerMaxTokens: number },
): Record<Stage, Partial<TrainingSettings>> {
  const { method, rank, targetModules, microBatch, epochs, learningRate, beta, batchSize } = own;
  const settings = (stage: Stage, usual: object, flags: object): Partial<TrainingSettings> => ({
    ...{ seed: seed % 2 ** 30, ...usual, ...own.training?.[stage] },
    ...withoutUndefined({ rank, targetModules, microBatch, ...flags }),
  });
  const sampling = method === 'ppo' && {
    maxTokens: answerMaxTokens,
    maxLength: answerMaxTokens + 1024,
  };
  const all = {
    warmUp: settings(
      'warmUp',
      {},
      { epochs: own.warmUpEpochs, learningRate: own.warmUpLearningRate },
    ),
    reward: settings(
      'reward',
      { epochs: REWARD_EPOCHS },
      { epochs: own.rewardEpochs, learningRate: own.rewardLearningRate },
    ),
    policy: settings(
      'policy',
      { epochs: POLICY_EPOCHS, ...sampling },
      { epochs, learningRate, beta, batchSize },
    ),
  };
  trainingSettings('sft', all.warmUp);
  trainingSettings('reward', all.reward);
  trainingSettings(method, all.policy);
  return all;
}
