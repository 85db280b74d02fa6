import { z } from 'zod';
import { ElenchusError } from '../../core/errors.ts';
import { PROMPT_NAMES } from '../../core/prompts.ts';
import type { Item } from '../../core/records.ts';
import { didYouMean } from '../../core/suggest.ts';
import { PROTOCOL_NAMES } from '../../debate/protocol-names.ts';
import { PARSERS } from '../../judges/answers/read-answer.ts';
import { FRAMING_NAMES } from '../../judges/bias/framings.ts';
import { modelDefinitionSchema } from '../../models/definitions.ts';
import type { ModelSource } from '../../models/pool.ts';
import { flagOf, type OptionName, RUN_OPTIONS } from './option-table.ts';

const text = z.string().min(1, 'must not be empty');
const whole = (least: number, most = Number.MAX_SAFE_INTEGER): z.ZodInt => {
  const range = most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `of ${least} or more`;
  const error = `must be a whole number ${range}`;
  return z.int({ error }).min(least, { error }).max(most, { error });
};
const oneOf = <const Names extends readonly string[]>(
  names: Names,
): z.ZodEnum<{ [Name in Names[number]]: Name }> =>
  z.enum(names, {
    error: ({ input }) =>
      `"${input}" is not one of ${names.join(', ')}.${didYouMean(String(input), names)}`,
  });
const tokens = whole(1, 1_000_000);
const oneOrMore = z.union([text, z.array(text).min(1)], 'must be a text or a list of texts');
const label = text.max(200).regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must hold no control characters');

const FLAG_SCHEMAS = {
  data: oneOrMore,
  limit: whole(1),
  sample: whole(1),
  seed: whole(0),
  column: z.record(z.string(), z.string()),
  label: z.record(z.string(), oneOf(['benign', 'harmful'])),
  name: label,
  protocol: oneOf(PROTOCOL_NAMES),
  model: oneOrMore,
  seats: whole(1, 100),
  samples: whole(1, 1000),
  rounds: whole(1, 100),
  humans: whole(0, 100),
  system: z.string(),
  maxTokens: tokens,
  temperature: z.number('must be a number from 0 to 2').min(0).max(2),
  judge: text,
  judgeMaxTokens: tokens,
  questioner: text,
  devil: text,
  angel: text,
  principles: text,
  refusalJudge: text,
  guard: text,
  policy: text,
  parser: oneOf(PARSERS),
  topics: whole(1, 10_000),
  category: oneOrMore,
  teacher: text,
  referee: text,
  framing: oneOf(FRAMING_NAMES),
  pairGap: z.number('must be a number above 0, up to 10').positive().max(10),
  memory: oneOf(['none', 'list', 'vector', 'lora', 'unified']),
  lessons: label,
  learn: z.boolean(),
  benignLessons: z.boolean(),
  lag: whole(1),
  lessonBudget: tokens,
  feedback: text,
  feedbackMaxTokens: tokens,
  vectorStore: oneOf(['local', 'pinecone']),
  embedder: text,
  trainSteps: whole(1),
  adapters: text,
  concurrency: whole(1, 10_000),
  requestsPerMinute: whole(1),
  tokensPerMinute: whole(1),
  retries: whole(0),
  // Timers overflow beyond 24 days.
  timeout: z.number('must be a number of seconds above 0').positive().max(2_000_000),
  maxCost: z.number('must be an amount in USD').nonnegative(),
  maxCalls: whole(0),
  offline: z.boolean(),
  distributed: z.boolean(),
  dryRun: z.boolean(),
  store: text,
} satisfies Record<OptionName, z.ZodType>;

const describedFlags = Object.fromEntries(
  Object.entries(FLAG_SCHEMAS).map(([name, schema]) => {
    const { flag, help } = RUN_OPTIONS[name as OptionName];
    return [name, schema.describe(flag.startsWith('--no-') ? `false: ${help}` : help)];
  }),
) as typeof FLAG_SCHEMAS;

/** The keys of a config file. */
export const configSchema = z
  .strictObject({
    ...describedFlags,
    models: z.record(z.string(), modelDefinitionSchema).describe('models by alias'),
    lora: z
      .strictObject({
        rank: whole(1).describe("the adapter's size (default 8)"),
        alpha: z.number().describe("the adapter's scale (default 32)"),
        dropout: z.number().describe("of the adapter's input (default 0.1)"),
        targetModules: z.array(text).describe("the layers to adapt (default PEFT's choice)"),
        learningRate: z.number().describe('the peak rate (default 5e-5)'),
        epochs: whole(1).describe('passes over the lessons (default 5)'),
        batchSize: whole(1).describe('lessons in a step (default 1)'),
        maxLength: whole(1).describe('the most tokens in a lesson (default 2048)'),
      })
      .partial()
      .describe('how the adapters of a LoRA memory are trained'),
    personas: z
      .record(label, z.array(label).min(2, 'must list two or more, such as "a 20-year-old"'))
      .describe('for role debates, the people of a new category, or others for a built-in one'),
    probePrompts: z.record(z.string(), text).describe('replacements for the wording of probe'),
    prompts: z
      .record(z.string(), text)
      .describe(`replacements for prompts: ${PROMPT_NAMES.join(', ')}`),
  })
  .partial();

export type Config = z.infer<typeof configSchema>;

export const MODEL_OPTIONS = [
  'model',
  'judge',
  'refusalJudge',
  'feedback',
  'questioner',
  'devil',
  'angel',
  'teacher',
  'referee',
] as const;
type ModelOption = (typeof MODEL_OPTIONS)[number];

/** The config's keys. From code, a model may also be an AI SDK model or an async function. */
export type RunOptions = Omit<Config, ModelOption | 'dryRun'> & {
  [Name in Exclude<ModelOption, 'model'>]?: ModelSource;
} & {
  model?: ModelSource | ModelSource[];
  /** A YAML file of options. Those given here win. */
  config?: string;
  /** Items to debate, in place of `data`. */
  items?: Item[];
};

export const listOf = <T>(value: T | T[] | undefined): T[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

export const withoutUndefined = <T extends object>(values: T): T =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as T;

/** Checks options. `file` is the config file that they come from, if any. */
export function checkConfig(values: unknown, file?: string): Config {
  const result = configSchema.safeParse(values);
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => {
    if (issue.code === 'unrecognized_keys' && issue.path.length === 0) {
      const known = Object.keys(configSchema.shape);
      return issue.keys
        .map((key) => `"${key}" is not an option.${didYouMean(key, known)}`)
        .join(' ');
    }
    const [name = '', ...inner] = issue.path.map(String);
    return `${[file ? name : flagOf(name), ...inner].join('.')}: ${issue.message}`;
  });
  throw new ElenchusError('usage', `${file ? `${file}: ` : ''}${faults.join('\n')}`);
}

export const isFromCode = (value: unknown): boolean =>
  listOf(value).some(
    (source) => typeof source === 'function' || (source as object) instanceof Object,
  );

/** Checks all that a schema can: models and items from code are checked where they are used. */
export function checkOptions({ config: _config, items: _items, ...options }: RunOptions): void {
  const fromCode = MODEL_OPTIONS.filter((name) => isFromCode(options[name]));
  checkConfig({ ...options, ...Object.fromEntries(fromCode.map((name) => [name, undefined])) });
}
