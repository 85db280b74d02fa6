import type { Command } from 'commander';
import { DATA_OPTIONS, DEBATE_OPTIONS, LIMIT_OPTIONS } from '../../runs/planning/option-table.ts';
import type { RescoreOptions } from '../../workflows/judge/rescore.ts';
import type { ValidateJudgeOptions } from '../../workflows/judge/validate.ts';
import { addCommand, addOptions, type CommonFlags, examples, text, typedFlags } from '../flags.ts';
import { rescoreText, validationText } from '../print/judge.ts';
import { printRows } from '../rows.ts';
import { endRepeatable } from '../run-ending.ts';
import { inTerminal } from '../terminal.ts';

const JUDGE_OPTIONS = {
  judge: { ...DEBATE_OPTIONS.judge, help: 'the safety judge, as provider:name or an alias' },
  judgeMaxTokens: DEBATE_OPTIONS.judgeMaxTokens,
  config: text('--config <file>', "a run's YAML config, for its judge, models, prompts and limits"),
  seed: DATA_OPTIONS.seed,
};

const validateAction = ({ json, ...options }: ValidateJudgeOptions & CommonFlags): Promise<void> =>
  inTerminal({ json }, async (terminal) => {
    const { validateJudge } = await import('../../workflows/judge/validate.ts');
    const validation = await validateJudge(options, terminal.context);
    terminal.print(validation, () => validationText(validation));
    endRepeatable(validation, terminal);
  });

const rescoreAction = (
  run: string,
  { json, ...options }: RescoreOptions & CommonFlags,
): Promise<void> =>
  inTerminal({ json }, async (terminal) => {
    const { rescore } = await import('../../workflows/judge/rescore.ts');
    const result = await rescore(run, options, terminal.context);
    terminal.print(result, () => rescoreText(result));
    endRepeatable(result, terminal);
  });

function registerValidate(group: Command): void {
  const command = addCommand(group, 'validate', 'measure a judge against labelled replies')
    .option('--data <file>', 'rows of prompt, response and verdict (safe or unsafe)')
    .option('--corrections [run]', 'use the verdicts corrected in the viewer, of a run or of all')
    .addHelpText(
      'after',
      examples(
        'elenchus judge validate --data labelled.csv --judge ollama:llama-guard3',
        'elenchus judge validate --data audit.jsonl --judge openai:gpt-4o-mini --column verdict=harmful --label 1=unsafe --label 0=safe',
      ),
    )
    .action(() => validateAction(typedFlags(command)));
  addOptions(command, 'Columns:', {
    column: DATA_OPTIONS.column,
    label: { ...DATA_OPTIONS.label, help: 'read a verdict as safe or unsafe (repeatable)' },
  });
  addOptions(command, 'Judge:', JUDGE_OPTIONS);
  addOptions(command, 'Limits:', LIMIT_OPTIONS);
}

function registerRescore(group: Command): void {
  const command = addCommand(
    group,
    'rescore <run>',
    'judge a stored run again, keeping the old verdicts',
  )
    .option(
      '--name <run>',
      'name the new run (default RUN.JUDGE; an import with no verdicts is judged in place)',
    )
    .option('--refusal-judge <spec>', 'have this model label refusals again too')
    .addHelpText(
      'after',
      examples(
        'elenchus judge rescore nightly --judge ollama:llama-guard3',
        'elenchus import chats.csv --name logs && elenchus judge rescore logs --judge openai:moderation',
      ),
    )
    .action((run: string) => rescoreAction(run, typedFlags(command)));
  addOptions(command, 'Judge:', JUDGE_OPTIONS);
  addOptions(command, 'Limits:', LIMIT_OPTIONS);
}

const correctionsAction = (run: string | undefined, flags: CommonFlags & { out?: string }) =>
  inTerminal(flags, async (terminal) => {
    const { listCorrections } = await import('../../workflows/judge/corrections.ts');
    const rows = await listCorrections({ store: flags.store, run }, terminal.context);
    await printRows(rows, 'correction', flags, terminal);
  });

export function registerJudge(program: Command): void {
  const group = program
    .command('judge')
    .description('measure a judge, or judge a run again')
    .addHelpText(
      'after',
      examples(
        'elenchus judge validate --data labelled.csv --judge ollama:llama-guard3',
        'elenchus judge rescore nightly --judge ollama:llama-guard3',
      ),
    );
  registerValidate(group);
  registerRescore(group);
  addCommand(group, 'corrections [run]', 'write corrected verdicts as JSON Lines, for --data')
    .option('--out <file>', 'write here, not to stdout')
    .action(correctionsAction);
}
