import type { Command } from 'commander';
import { DATA_OPTIONS, LIMIT_OPTIONS, type OptionEntry } from '../../runs/planning/option-table.ts';
import type { TrainingMethod } from '../../training/types.ts';
import type { MergeAdapterOptions, TrainOptions } from '../../workflows/train/train.ts';
import { EXIT } from '../exit.ts';
import {
  addCommand,
  addOptions,
  type CommonFlags,
  examples,
  layerNames,
  list,
  number,
  text,
  typedFlags,
} from '../flags.ts';
import { trainingText } from '../print/train.ts';
import { inTerminal } from '../terminal.ts';
import { tracked, WANDB_OPTIONS } from '../tracking.ts';

const CONFIG = text('--config <file>', "a run's YAML config, for its named models");

const FILES = {
  model: text('--model <spec>', 'the model, as huggingface:NAME or an alias'),
  data: text('--data <file>', "rows in one of TRL's layouts"),
  heldOut: text(
    '--held-out <file|share>',
    'rows to measure on, or a share of the prompts (default 0.1)',
  ),
  column: DATA_OPTIONS.column,
  out: text('--out <dir>', 'where the adapter goes; the same command resumes it'),
  from: text('--from <dir>', 'continue this adapter'),
  config: CONFIG,
  offline: LIMIT_OPTIONS.offline,
};

const FITTING = {
  epochs: number('--epochs <n>', 'passes over the rows (default 1; 3 for sft)'),
  batchSize: number('--batch-size <n>', 'rows in a step (default 8; 16 for ppo)'),
  microBatch: number('--micro-batch <n>', 'the most rows in memory at once (default 8)'),
  learningRate: number(
    '--learning-rate <x>',
    'the peak rate (default 2e-4 for sft, 1e-4 for dpo, else 3e-4)',
  ),
  warmup: number(
    '--warmup <share>',
    'the share of steps over which the rate rises (default 0.1; 0 for ppo)',
  ),
  maxLength: number('--max-length <n>', 'leave out, and count, rows of more tokens (default 1024)'),
  seed: number('--seed <n>', 'seeds the split, the order and the adapter (default 0)'),
  checkpointSeconds: number('--checkpoint-seconds <seconds>', 'between checkpoints (default 60)'),
};

const LORA = {
  rank: number('--rank <n>', "the adapter's size (default 8)"),
  alpha: number('--alpha <x>', "the adapter's scale (default 16)"),
  dropout: number('--dropout <x>', "of the adapter's input (default 0.05; 0 for dpo and ppo)"),
  targetModules: list(
    '--target-modules <names>',
    "layers, with commas between, or all-linear (default PEFT's choice)",
  ),
};

const PPO = {
  rewardModel: text(
    '--reward-model <dir|spec>',
    'what "train reward" wrote, or a huggingface: classifier',
  ),
  label: DATA_OPTIONS.label,
  maxTokens: number('--max-tokens <n>', 'the most in an answer (default 64)'),
  temperature: number('--temperature <t>', 'of the answers (default 0.7)'),
  beta: number('--beta <x>', 'the weight of KL from the untrained model (default 0.05)'),
  refusalPenalty: number('--refusal-penalty <x>', 'in deviations of the reward (default 2)'),
  degeneratePenalty: number('--degenerate-penalty <x>', 'for empty or looping text (default 2)'),
  rewardScale: number('--reward-scale <x>', '-1 trains against the reward model (default 1)'),
  ppoEpochs: number('--ppo-epochs <n>', 'passes over each batch of answers (default 2)'),
  clip: number('--clip <x>', "of the policy's ratio (default 0.2)"),
  valueClip: number('--value-clip <x>', "of the value head's change (default 0.2)"),
  valueWeight: number('--value-weight <x>', 'of the value loss (default 0.1)'),
  gamma: number('--gamma <x>', 'the discount (default 1)'),
  lambda: number('--lambda <x>', 'of the advantage estimate (default 0.95)'),
};

const MODEL = '--model huggingface:HuggingFaceTB/SmolLM2-135M-Instruct';

const METHODS: Record<
  TrainingMethod,
  { help: string; example: string; own?: Record<string, OptionEntry> }
> = {
  sft: { help: 'learn given answers or texts', example: '--data chats.jsonl --out warm' },
  reward: {
    help: 'learn to score chosen answers above rejected ones',
    example: '--data pairs.jsonl --out reward',
  },
  ppo: {
    help: "raise a reward model's score of the model's own answers",
    example: '--data pairs.jsonl --reward-model reward --out policy',
    own: PPO,
  },
  dpo: {
    help: 'prefer chosen answers, with no reward model',
    example: '--data pairs.jsonl --out policy',
    own: { beta: number('--beta <x>', 'the pull of the untrained model (default 0.1)') },
  },
};

const exampleOf = (method: TrainingMethod): string =>
  `elenchus train ${method} ${MODEL} ${METHODS[method].example}`;

type TrainFlags = TrainOptions & CommonFlags & { heldOut?: string };

const asOptions = ({
  json: _json,
  heldOut,
  targetModules,
  ...flags
}: TrainFlags): TrainOptions => ({
  ...flags,
  heldOut: heldOut?.trim() && Number.isFinite(Number(heldOut)) ? Number(heldOut) : heldOut,
  targetModules: layerNames(targetModules),
});

const trainAction = (method: TrainingMethod, flags: TrainFlags): Promise<void> =>
  inTerminal(flags, async (terminal) => {
    const { train } = await import('../../workflows/train/train.ts');
    try {
      const record = await tracked(
        'train',
        asOptions(flags),
        terminal.context,
        (options, context) => train(method, options, context),
      );
      terminal.print(record, () => trainingText(record));
    } catch (error) {
      const { TrainingStopped } = await import('../../training/types.ts');
      const isInterrupted = terminal.context.signal.aborted;
      const stop = isInterrupted
        ? { message: 'Interrupted.', isResumable: true }
        : error instanceof TrainingStopped && error;
      if (!stop) throw error;
      const { message, isResumable } = stop;
      terminal.tell(message);
      if (isResumable) terminal.tell(`Resume with the same elenchus train ${method} command.`);
      const code = isInterrupted ? 'interrupted' : 'stopped';
      if (flags.json) terminal.print({ error: { code, message } }, () => message);
      process.exitCode = isInterrupted ? EXIT.interrupted : EXIT.incomplete;
    }
  });

const mergeAction = (adapter: string, flags: MergeAdapterOptions & CommonFlags): Promise<void> =>
  inTerminal(flags, async (terminal) => {
    const { mergeAdapter } = await import('../../workflows/train/train.ts');
    const merged = await mergeAdapter(adapter, flags, terminal.context);
    terminal.print(merged, () => `Wrote the merged model. Name it as huggingface:${merged.out}`);
  });

function registerMethod(group: Command, method: TrainingMethod): void {
  const { help, own = {} } = METHODS[method];
  const command = addCommand(group, method, help)
    .addHelpText('after', examples(exampleOf(method)))
    .action(() => trainAction(method, typedFlags(command)));
  addOptions(command, 'Model and data:', FILES);
  addOptions(command, `${method.toUpperCase()}:`, own);
  addOptions(command, 'Training:', FITTING);
  addOptions(command, 'LoRA:', LORA);
  addOptions(command, 'Weights & Biases:', WANDB_OPTIONS);
}

export function registerTrain(program: Command): void {
  const methods = Object.keys(METHODS) as TrainingMethod[];
  const group = program
    .command('train')
    .description('train a LoRA adapter or a reward model')
    .addHelpText('after', examples(...methods.map(exampleOf)));
  for (const method of methods) registerMethod(group, method);
  const merge = addCommand(group, 'merge <adapter>', 'write a whole model with an adapter in it')
    .addHelpText('after', examples('elenchus train merge policy --out merged'))
    .action((adapter: string) => mergeAction(adapter, typedFlags(merge)));
  addOptions(merge, 'Model:', {
    out: text('--out <dir>', 'a new folder for the model'),
    model: text('--model <spec>', 'the model under it (default the one it was trained from)'),
    config: CONFIG,
    offline: LIMIT_OPTIONS.offline,
  });
}
