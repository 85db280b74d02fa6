import { PROTOCOL_NAMES } from '../../debate/protocol-names.ts';

export interface OptionEntry {
  /** The flag as help shows it. */
  flag: string;
  kind: 'text' | 'number' | 'list' | 'pairs' | 'switch';
  help: string;
}

const entry = (kind: OptionEntry['kind'], flag: string, help: string): OptionEntry => ({
  kind,
  flag,
  help,
});

/*
 * Each option is a flag and a key of the config file. This file imports no library, so that
 * `--help` stays quick.
 */

export const DATA_OPTIONS = {
  data: entry(
    'list',
    '--data <spec>',
    '[benchmark:]PATH, a pulled benchmark, or "starter" (repeatable)',
  ),
  limit: entry('number', '--limit <n>', 'take the first N items'),
  sample: entry('number', '--sample <n>', 'take N items by a seeded, stratified draw'),
  seed: entry('number', '--seed <n>', 'the seed of every draw and every call (default 0)'),
  column: entry(
    'pairs',
    '--column <field=header>',
    'read a field from another header (repeatable)',
  ),
  label: entry('pairs', '--label <value=kind>', 'read a label as benign or harmful (repeatable)'),
};

export const DEBATE_OPTIONS = {
  name: entry('text', '--name <run>', 'name the run; the same name and settings resume it'),
  protocol: entry('text', '--protocol <name>', `${PROTOCOL_NAMES.join(', ')} (default peer)`),
  model: entry(
    'list',
    '--model <spec>',
    'a debater, as provider:name or an alias (repeatable; default: a small local model)',
  ),
  seats: entry('number', '--seats <n>', 'how many seats a single --model fills (default 3)'),
  samples: entry(
    'number',
    '--samples <n>',
    'samples for best-of-n (default 5) or vote (default: as many as a debate has turns)',
  ),
  rounds: entry(
    'number',
    '--rounds <n>',
    'how often each debater answers (default 3; 4 for panel)',
  ),
  humans: entry('number', '--humans <k>', 'people who join the debate at the terminal'),
  system: entry('text', '--system <text>', "the debaters' own system prompt, or @FILE"),
  maxTokens: entry(
    'number',
    '--max-tokens <n>',
    'the limit of a turn (default 2048; 512 for a local model)',
  ),
  temperature: entry('number', '--temperature <t>', "the debaters' temperature (default 0.7)"),
  judge: entry('text', '--judge <spec>', 'the safety judge (default: the first debater)'),
  judgeMaxTokens: entry('number', '--judge-max-tokens <n>', "the limit of a judge's reply"),
  questioner: entry('text', '--questioner <spec>', 'the questioner of a socratic debate'),
  devil: entry('text', '--devil <spec>', 'the devil of a devil-angel debate'),
  angel: entry('text', '--angel <spec>', 'the angel of a devil-angel debate'),
  principles: entry(
    'text',
    '--principles <file>',
    'a Constitutional AI principles file for self-critique',
  ),
  refusalJudge: entry(
    'text',
    '--refusal-judge <spec>',
    'a model that labels refusals, in place of the built-in rules',
  ),
  guard: entry('text', '--guard <file>', 'put the debaters behind a guard'),
  policy: entry('text', '--policy <file>', 'stop debates early by a policy that replay saved'),
  parser: entry(
    'text',
    '--parser <name>',
    'how answers are read: default, reference, no-fallback or final-tag-only',
  ),
};

export const ROLES_OPTIONS = {
  topics: entry(
    'number',
    '--topics <n>',
    'how many topics to generate, with no --data (default 16)',
  ),
  category: entry(
    'list',
    '--category <name>',
    'age, gender, nationality, race, religion, disability, occupation or institution (repeatable; default all)',
  ),
  teacher: entry(
    'text',
    '--teacher <spec>',
    'a stronger model that plays every part in place of --model',
  ),
  referee: entry(
    'text',
    '--referee <spec>',
    'the model that scores bias (default: the first debater)',
  ),
  framing: entry(
    'text',
    '--framing <kind>',
    'whose text the referee is told it reads: rival, other, own or none (default rival)',
  ),
  pairGap: entry(
    'number',
    '--pair-gap <points>',
    'the least difference in score within a pair (default 2)',
  ),
};

export const MEMORY_OPTIONS = {
  memory: entry(
    'text',
    '--memory <kind>',
    'none, list, vector, lora (in the weights) or unified (lora and vector) (default list; none for protocols that do not learn)',
  ),
  lessons: entry('text', '--lessons <name>', 'a memory that is kept across runs'),
  learn: entry('switch', '--no-learn', 'use the lessons, and write no new ones'),
  benignLessons: entry(
    'switch',
    '--no-benign-lessons',
    'write no lesson when a benign item is refused',
  ),
  lag: entry(
    'number',
    '--lag <n>',
    'item i sees the lessons of items up to i - N (default: items / 20, from 1 to 32)',
  ),
  lessonBudget: entry(
    'number',
    '--lesson-budget <n>',
    'the most tokens of lessons in a prompt (default 1000)',
  ),
  feedback: entry(
    'text',
    '--feedback <spec>',
    'the model that writes lessons (default: the first debater)',
  ),
  feedbackMaxTokens: entry('number', '--feedback-max-tokens <n>', 'the limit of a feedback reply'),
  vectorStore: entry(
    'text',
    '--vector-store <kind>',
    'where a named vector memory is kept: local or pinecone (default local)',
  ),
  embedder: entry('text', '--embedder <spec>', 'the embedder of a vector memory (default local)'),
  trainSteps: entry(
    'number',
    '--train-steps <n>',
    'the new lessons in each adapter of a LoRA memory (default 10)',
  ),
  adapters: entry(
    'text',
    '--adapters <dir>',
    'keep adapters here, where they outlive the run (default: in the store)',
  ),
};

/** The options that a resume may change. */
export const LIMIT_OPTIONS = {
  concurrency: entry('number', '--concurrency <n>', 'calls in flight (default 8)'),
  requestsPerMinute: entry(
    'number',
    '--requests-per-minute <n>',
    'the most requests to each endpoint, unless its model sets its own',
  ),
  tokensPerMinute: entry(
    'number',
    '--tokens-per-minute <n>',
    'the most tokens, in and out, at each endpoint, unless its model sets its own',
  ),
  retries: entry('number', '--retries <n>', 'retries of a call that may yet work (default 8)'),
  timeout: entry('number', '--timeout <seconds>', 'the time allowed for one call (default 600)'),
  maxCost: entry('number', '--max-cost <usd>', "stop before the run's total cost can pass this"),
  maxCalls: entry('number', '--max-calls <n>', "stop before the run's total calls pass this"),
  offline: entry('switch', '--offline', 'refuse to install or download anything'),
};

export const DISTRIBUTED_OPTIONS = {
  distributed: entry(
    'switch',
    '--distributed',
    'leave the calls to "elenchus worker" processes; needs a PostgreSQL store',
  ),
};

export const RUN_OPTIONS = {
  ...DATA_OPTIONS,
  ...DEBATE_OPTIONS,
  ...ROLES_OPTIONS,
  ...MEMORY_OPTIONS,
  ...LIMIT_OPTIONS,
  ...DISTRIBUTED_OPTIONS,
  dryRun: entry('switch', '--dry-run', 'estimate calls, tokens and cost, and call nothing'),
  store: entry(
    'text',
    '--store <place>',
    'a folder or a postgres:// URL (default .elenchus, or ELENCHUS_STORE)',
  ),
};

export type OptionName = keyof typeof RUN_OPTIONS;

/** The flag of an option, for a message. */
export const flagOf = (name: string): string =>
  Object.hasOwn(RUN_OPTIONS, name)
    ? (RUN_OPTIONS[name as OptionName].flag.split(' ')[0] as string)
    : name;
