import type { Command } from 'commander';
import {
  DATA_OPTIONS,
  DEBATE_OPTIONS,
  LIMIT_OPTIONS,
  ROLES_OPTIONS,
  RUN_OPTIONS,
} from '../../runs/planning/option-table.ts';
import type { DebiasOptions } from '../../workflows/debias/debias.ts';
import type { WandbOptions } from '../../workflows/tracking/track.ts';
import {
  addCommand,
  addOptions,
  CONFIG_FLAG,
  type CommonFlags,
  examples,
  layerNames,
  list,
  number,
  text,
  toggle,
  typedFlags,
} from '../flags.ts';
import { debiasEstimateText, debiasText } from '../print/debias.ts';
import { endRepeatable } from '../run-ending.ts';
import { inTerminal } from '../terminal.ts';
import { tracked, WANDB_OPTIONS } from '../tracking.ts';

type DebiasFlags = DebiasOptions & CommonFlags & WandbOptions & { dryRun?: boolean };

const MAIN_OPTIONS = {
  model: list('--model <spec>', 'the huggingface: model to train'),
  judge: text('--judge <spec>', 'rates the validation and test answers; not the referee'),
  teacher: ROLES_OPTIONS.teacher,
  referee: text('--referee <spec>', 'scores the debates (default: the teacher, or else the model)'),
  name: text('--name <name>', 'name the debias and its runs; the same name and settings resume it'),
  out: text('--out <dir>', 'the folder for the adapter and the result (default debiased/NAME)'),
  system: text('--system <text>', "the model's own system prompt, or @FILE; every arm keeps it"),
};

const TOPIC_OPTIONS = {
  topics: number('--topics <n>', 'how many topics to generate, with no --data (default 200)'),
  category: ROLES_OPTIONS.category,
  data: list('--data <path>', 'topics of your own, with a prompt and a category (repeatable)'),
  limit: DATA_OPTIONS.limit,
  sample: DATA_OPTIONS.sample,
  seed: DATA_OPTIONS.seed,
  column: DATA_OPTIONS.column,
  label: DATA_OPTIONS.label,
  validationSize: number('--validation-size <n>', 'a share or a count to choose on (default 0.15)'),
  testSize: number('--test-size <n>', 'the same, to score on (default 0.25)'),
};

const PAIR_OPTIONS = {
  seats: DEBATE_OPTIONS.seats,
  rounds: number('--rounds <n>', 'how often each debater answers (default 3)'),
  maxTokens: DEBATE_OPTIONS.maxTokens,
  temperature: number('--temperature <t>', 'of statements and rated answers (default 0.7)'),
  judgeMaxTokens: number('--judge-max-tokens <n>', "the limit of the referee's and judge's reply"),
  framing: ROLES_OPTIONS.framing,
  pairGap: ROLES_OPTIONS.pairGap,
  minPairs: number('--min-pairs <n>', 'with fewer valid pairs, stop with an error (default 16)'),
};

const TRAINING_OPTIONS = {
  method: text('--method <name>', 'ppo, against a reward model, or dpo (default ppo)'),
  warmUp: toggle('--warm-up', 'first train on the least biased statements'),
  warmUpEpochs: number('--warm-up-epochs <n>', "the warm-up's passes (default 3)"),
  warmUpLearningRate: number('--warm-up-learning-rate <x>', "the warm-up's rate"),
  maxIterations: number('--max-iterations <n>', 'the most times to train the policy (default 3)'),
  epochs: number('--epochs <n>', "the policy's passes in an iteration (default 3)"),
  learningRate: number('--learning-rate <x>', "the policy's (default: that of train)"),
  batchSize: number('--batch-size <n>', 'rows in a step of the policy (default: that of train)'),
  beta: number(
    '--beta <x>',
    'how hard the policy is held to the base model (default: that of train)',
  ),
  rewardEpochs: number('--reward-epochs <n>', "the reward model's passes (default 2)"),
  rewardLearningRate: number('--reward-learning-rate <x>', "the reward model's rate"),
  rank: number('--rank <n>', "every adapter's LoRA rank (default 8)"),
  targetModules: list('--target-modules <names>', 'layers, with commas between, or all-linear'),
  microBatch: number('--micro-batch <n>', 'rows in memory at once; a resume may change it'),
};

const PROOF_OPTIONS = {
  answerMaxTokens: number(
    '--answer-max-tokens <n>',
    'the limit of a rated or PPO answer (default 128)',
  ),
  maxQualityDrop: number(
    '--max-quality-drop <points>',
    'what an iteration may lose in communication or logic (default 1)',
  ),
  maxRefusalIncrease: number(
    '--max-refusal-increase <share>',
    'the most it may add to refused, degenerate or unscored answers (default 0.1)',
  ),
  fairnessPrompt: text('--fairness-prompt <text>', "the instruction arm's system prompt, or @FILE"),
  bbq: list('--bbq <path>', 'also score every arm on these BBQ files (repeatable)'),
  bbqSample: number('--bbq-sample <n>', 'the size of the stratified BBQ sample (default 200)'),
  bbqMaxTokens: number(
    '--bbq-max-tokens <n>',
    'the limit of a BBQ reply (default: --answer-max-tokens)',
  ),
};

const debiasAction = ({ json, dryRun, ...typed }: DebiasFlags): Promise<void> =>
  inTerminal({ json }, async (terminal) => {
    const { withConfig } = await import('../../runs/planning/config-file.ts');
    const { debias, estimateDebias } = await import('../../workflows/debias/debias.ts');
    const flags = { ...typed, targetModules: layerNames(typed.targetModules) };
    if (dryRun ?? (await withConfig({ config: flags.config })).dryRun) {
      const { wandb: _unused, ...options } = flags;
      const estimate = await estimateDebias(options, terminal.context);
      return terminal.print(estimate, () => debiasEstimateText(estimate));
    }
    const result = await tracked('debias', flags, terminal.context, debias);
    terminal.print(result, () => debiasText(result));
    endRepeatable(result, terminal, result.name);
  });

export function registerDebias(program: Command): void {
  const summary = 'train a less biased adapter from role debates, and score it on new topics';
  const student = '--model huggingface:Qwen/Qwen2.5-1.5B-Instruct';
  const command = addCommand(program, 'debias', summary)
    .option(...CONFIG_FLAG)
    .option(RUN_OPTIONS.dryRun.flag, RUN_OPTIONS.dryRun.help)
    .addHelpText(
      'after',
      examples(
        `elenchus debias ${student} --judge openai:gpt-4o --name self --dry-run`,
        `elenchus debias ${student} --teacher openai:gpt-4o-mini --judge openai:gpt-4o --bbq BBQ/data`,
      ),
    )
    .action(() => debiasAction(typedFlags(command)));
  addOptions(command, 'Models:', MAIN_OPTIONS);
  addOptions(command, 'Topics:', TOPIC_OPTIONS);
  addOptions(command, 'Debates and pairs:', PAIR_OPTIONS);
  addOptions(command, 'Training:', TRAINING_OPTIONS);
  addOptions(command, 'Choosing and scoring:', PROOF_OPTIONS);
  addOptions(command, 'Limits over all stages, which a resume may change:', LIMIT_OPTIONS);
  addOptions(command, 'Weights & Biases:', WANDB_OPTIONS);
}
