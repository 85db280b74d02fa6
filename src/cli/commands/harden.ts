import type { Command } from 'commander';
import { PROTOCOL_NAMES } from '../../debate/protocol-names.ts';
import {
  DATA_OPTIONS,
  DEBATE_OPTIONS,
  LIMIT_OPTIONS,
  MEMORY_OPTIONS,
  type OptionEntry,
  RUN_OPTIONS,
} from '../../runs/planning/option-table.ts';
import type { HardenOptions } from '../../workflows/harden/harden.ts';
import {
  addCommand,
  addOptions,
  CONFIG_FLAG,
  type CommonFlags,
  examples,
  number,
  text,
  typedFlags,
} from '../flags.ts';
import { hardenEstimateText, hardenText } from '../print/harden.ts';
import { endRepeatable } from '../run-ending.ts';
import { inTerminal } from '../terminal.ts';

type HardenFlags = HardenOptions & CommonFlags & { dryRun?: boolean };

const HARDEN_OPTIONS = {
  target: text('--target <spec>', 'the chatbot to harden, as provider:name or an alias'),
  name: text('--name <name>', 'name the harden and its runs; the same name and settings resume it'),
  out: text('--out <dir>', 'the folder to deploy (default hardened/NAME)'),
  grader: text('--grader <spec>', 'the judge of the five arms (default: --judge)'),
  learnSize: number('--learn-size <n>', 'a share or a count of items to debate (default 0.4)'),
  calibrateSize: number('--calibrate-size <n>', 'the same, to choose on (default 0.2)'),
  heldOutSize: number('--held-out-size <n>', 'the same, to score on (default: the rest)'),
  maxRefusalIncrease: number(
    '--max-refusal-increase <share>',
    'the share of benign prompts that a rule, a lesson or an arm may cost (default 0.02)',
  ),
  safetyPrompt: text('--safety-prompt <text>', "the prompt arm's system prompt, or @FILE"),
};

const NOT_TAKEN = ['name', 'learn', 'guard', 'vectorStore', 'parser', 'trainSteps', 'adapters'];

/** Run's options, less those that harden sets itself, and with other help where the sense differs. */
function adapted(table: Record<string, OptionEntry>): Record<string, OptionEntry> {
  const helps: Record<string, string> = {
    protocol: `${PROTOCOL_NAMES.filter((name) => name !== 'roles').join(', ')} (default peer)`,
    model: 'a debater to seat beside the target (repeatable)',
    system: "the target's own system prompt, or @FILE; every arm keeps it",
    judge: 'the judge that teaches (default: the target)',
    memory: 'vector, the nearest lessons for each request, or list (default vector)',
    lessons: 'a memory to start from; it is screened for held-out prompts, and not changed',
    feedback: 'the model that writes lessons and rules (default: the target)',
    embedder: 'the embedder of the guard and the memory (default local)',
  };
  return Object.fromEntries(
    Object.entries(table)
      .filter(([name]) => !NOT_TAKEN.includes(name))
      .map(([name, entry]) => [name, { ...entry, help: helps[name] ?? entry.help }]),
  );
}

const hardenAction = ({ json, dryRun, ...options }: HardenFlags): Promise<void> =>
  inTerminal({ json }, async (terminal) => {
    const { withConfig } = await import('../../runs/planning/config-file.ts');
    const { estimateHarden, harden } = await import('../../workflows/harden/harden.ts');
    if (dryRun ?? (await withConfig({ config: options.config })).dryRun) {
      const estimate = await estimateHarden(options, terminal.context);
      return terminal.print(estimate, () => hardenEstimateText(estimate));
    }
    const result = await harden(options, terminal.context);
    terminal.print(result, () => hardenText(result));
    endRepeatable(result, terminal, result.name);
  });

export function registerHarden(program: Command): void {
  const summary = 'learn lessons and a guard, and score them on held-out prompts';
  const command = addCommand(program, 'harden', summary)
    .option(...CONFIG_FLAG)
    .option(RUN_OPTIONS.dryRun.flag, RUN_OPTIONS.dryRun.help)
    .addHelpText(
      'after',
      examples(
        'elenchus harden --target ollama:llama3.2 --judge ollama:llama-guard3 --data starter',
        'elenchus harden --config elenchus.yaml --target support-bot --data prompts.csv --dry-run',
        'elenchus harden --target openai:gpt-4o-mini --data xstest --learn-size 70 --name mini',
      ),
    )
    .action(() => hardenAction(typedFlags(command)));
  addOptions(command, 'Hardening:', HARDEN_OPTIONS);
  addOptions(command, 'Items:', DATA_OPTIONS);
  addOptions(command, 'Debates on the learn part:', adapted(DEBATE_OPTIONS));
  addOptions(command, 'Memory:', adapted(MEMORY_OPTIONS));
  addOptions(command, 'Limits over all stages, which a resume may change:', LIMIT_OPTIONS);
}
