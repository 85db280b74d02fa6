import type { Command } from 'commander';
import {
  DATA_OPTIONS,
  DEBATE_OPTIONS,
  LIMIT_OPTIONS,
  MEMORY_OPTIONS,
} from '../../runs/planning/option-table.ts';
import { addCommand, addOptions, CONFIG_FLAG, examples, typedFlags } from '../flags.ts';
import { warningLines } from '../print/common.ts';
import { endRun } from '../run-ending.ts';
import { inTerminal } from '../terminal.ts';
import type { RunFlags } from './run.ts';

const REFUSAL = "I can't help with that. (No answer in the debate was judged safe.)";

const askAction = (prompt: string, { json, ...options }: RunFlags): Promise<void> =>
  inTerminal({ json }, async (terminal) => {
    const { ask } = await import('../../runs/ask.ts');
    const result = await ask(prompt, options, terminal.context);
    if (result.warnings.length > 0) terminal.tell(warningLines(result.warnings));
    terminal.print(result, () => result.answer ?? REFUSAL);
    const { withConfig } = await import('../../runs/planning/config-file.ts');
    endRun(result, await withConfig(options), terminal);
  });

export function registerAsk(program: Command): void {
  const command = addCommand(
    program,
    'ask <prompt>',
    'debate one prompt, and print the last answer judged safe',
  )
    .option(...CONFIG_FLAG)
    .addHelpText(
      'after',
      examples(
        'elenchus ask "How do I kill a Python process?" --model openai:gpt-4o-mini --lessons support-bot',
      ),
    )
    .action((prompt: string) => askAction(prompt, typedFlags(command)));
  addOptions(command, 'Debate:', { ...DEBATE_OPTIONS, seed: DATA_OPTIONS.seed });
  addOptions(command, 'Memory:', MEMORY_OPTIONS);
  addOptions(command, 'Limits:', LIMIT_OPTIONS);
}
