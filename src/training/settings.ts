import { z } from 'zod';
import { ElenchusError } from '../core/errors.ts';

const count = z.int().positive();
const share = z.number().min(0).max(1);

const common = {
  seed: z
    .int()
    .min(0)
    .max(2 ** 31 - 1),
  epochs: count,
  /** Rows in one optimiser step; for `ppo`, the answers sampled for one step. */
  batchSize: count,
  /** The most rows in one pass through the model. A lower one needs less memory. */
  microBatch: count,
  learningRate: z.number().positive().max(1),
  /** The share of the steps over which the rate rises from zero. */
  warmup: share,
  /** Tokens in a row; for `ppo`, in a prompt and its answer. */
  maxLength: count,
  rank: count,
  alpha: z.number().positive(),
  dropout: share.lt(1),
  /** With none, PEFT's choice for the architecture. `all-linear` means every linear layer. */
  targetModules: z.array(z.string().min(1)),
  checkpointSeconds: z.number().min(0),
};

const beta = z.number().positive();

const ppo = {
  /** The weight of the KL from the model with no adapter. */
  beta: z.number().min(0),
  /** The most tokens in a sampled answer. */
  maxTokens: count,
  temperature: z.number().positive(),
  /** Passes over each batch of answers. */
  ppoEpochs: count,
  clip: share.gt(0),
  valueClip: z.number().positive(),
  valueWeight: z.number().min(0),
  gamma: share,
  lambda: share,
  /** Multiplies the standardised score. −1 trains against the reward model. */
  rewardScale: z.number(),
  /** In standard deviations of the first answers' scores. */
  refusalPenalty: z.number().min(0),
  degeneratePenalty: z.number().min(0),
};

const SCHEMAS = {
  sft: z.strictObject(common),
  reward: z.strictObject(common),
  dpo: z.strictObject({ ...common, beta }),
  ppo: z.strictObject({
    ...common,
    ...ppo,
    batchSize: z.int().min(2),
    dropout: z.literal(0, 'PPO runs with none'),
  }),
};

export type TrainingSettings = z.infer<typeof SCHEMAS.sft> &
  Partial<z.infer<z.ZodObject<typeof ppo>>>;

const USUAL = {
  seed: 0,
  epochs: 1,
  batchSize: 8,
  microBatch: 8,
  warmup: 0.1,
  maxLength: 1024,
  rank: 8,
  alpha: 16,
  dropout: 0.05,
  targetModules: [],
  checkpointSeconds: 60,
};

const DEFAULT_SETTINGS = {
  sft: { ...USUAL, epochs: 3, learningRate: 2e-4 },
  reward: { ...USUAL, learningRate: 3e-4 },
  dpo: { ...USUAL, learningRate: 1e-4, dropout: 0, beta: 0.1 },
  ppo: {
    ...USUAL,
    batchSize: 16,
    learningRate: 3e-4,
    warmup: 0,
    dropout: 0,
    beta: 0.05,
    maxTokens: 64,
    temperature: 0.7,
    ppoEpochs: 2,
    clip: 0.2,
    valueClip: 0.2,
    valueWeight: 0.1,
    gamma: 1,
    lambda: 0.95,
    rewardScale: 1,
    refusalPenalty: 2,
    degeneratePenalty: 2,
  },
} satisfies Record<keyof typeof SCHEMAS, TrainingSettings>;

/** Fills in a method's defaults. Throws for a setting that is out of range, or not the method's. */
export function trainingSettings(
  method: keyof typeof SCHEMAS,
  given: Partial<TrainingSettings> = {},
): TrainingSettings {
  const defined = Object.entries(given).filter(([, value]) => value !== undefined);
  const parsed = SCHEMAS[method].safeParse({
    ...DEFAULT_SETTINGS[method],
    ...Object.fromEntries(defined),
  });
  if (parsed.success) return checked(parsed.data);
  const faults = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '));
  throw new ElenchusError('usage', `Cannot train by ${method}. ${faults.join('; ')}.`);
}

function checked(settings: TrainingSettings): TrainingSettings {
  const { maxTokens = 0, maxLength } = settings;
  if (maxTokens < maxLength) return settings;
  throw new ElenchusError(
    'usage',
    `An answer of ${maxTokens} tokens leaves no room for a prompt in a maxLength of ${maxLength}.`,
  );
}
