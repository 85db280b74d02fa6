import type { Command } from 'commander';
import { counted } from '../../core/text.ts';
import { DATA_OPTIONS, DEBATE_OPTIONS, LIMIT_OPTIONS } from '../../runs/planning/option-table.ts';
import type { Report } from '../../runs/report.ts';
import type { RescoreOptions } from '../../workflows/judge/rescore.ts';
import type { ValidateOptions } from '../../workflows/judge/validate.ts';
import { EXIT } from '../exit.ts';
import { addCommand, addOptions, type CommonFlags, examples, typedFlags } from '../flags.ts';
import { rescoreText, validationText } from '../print/judge.ts';
import { shellWord } from '../run-ending.ts';
import { inTerminal, type Terminal } from '../terminal.ts';

const JUDGE_OPTIONS = {
  judge: { ...DEBATE_OPTIONS.judge, help: 'the safety judge, as provider:name or an alias' },
  judgeMaxTokens: DEBATE_OPTIONS.judgeMaxTokens,
  config: {
    kind: 'text',
    flag: '--config <file>',
    help: "a run's YAML config, for its judge, models, prompts and limits",
  },
  seed: DATA_OPTIONS.seed,
} as const;

/** Both commands resume by being given again. */
function endJudging(
  { status, stopped }: Pick<Report, 'status' | 'stopped'>,
  terminal: Terminal,
): void {
  if (status === 'complete') return;
  const words = process.argv
    .slice(2)
    .map((word) => (word.startsWith('--') && !word.includes('=') ? word : shellWord(word)));
  const isCapped = stopped?.reason === 'max-cost' || stopped?.reason === 'max-calls';
  const lead = isCapped ? `Resume with a higher --${stopped.reason}` : 'Resume with';
  terminal.tell(
    `${stopped?.message ?? 'Some calls failed.'}\n${lead}: elenchus ${words.join(' ')}`,
  );
  process.exitCode = stopped?.reason === 'interrupted' ? EXIT.interrupted : EXIT.incomplete;
}

const validateAction = ({ json, ...options }: ValidateOptions & CommonFlags): Promise<void> =>
  inTerminal({ json }, async (terminal) => {
    const { validateJudge } = await import('../../workflows/judge/validate.ts');
    const validation = await validateJudge(options, terminal.context);
    terminal.print(validation, () => validationText(validation));
    endJudging(validation, terminal);
  });

const rescoreAction = (
  run: string,
  { json, ...options }: RescoreOptions & CommonFlags,
): Promise<void> =>
  inTerminal({ json }, async (terminal) => {
    const { rescore } = await import('../../workflows/judge/rescore.ts');
    const result = await rescore(run, options, terminal.context);
    terminal.print(result, () => rescoreText(result));
    endJudging(result, terminal);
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
  inTerminal(flags, async ({ print, context }) => {
    const { listCorrections } = await import('../../workflows/judge/corrections.ts');
    const { out, json, store } = flags;
    const rows = await listCorrections({ store, run });
    if (json && out === undefined) return print(rows, () => '');
    const { writeOutput } = await import('../output-file.ts');
    await writeOutput(
      rows.map((row) => `${JSON.stringify(row)}\n`),
      out,
      context.signal,
    );
    if (out === undefined || out === '-') return;
    print(
      { corrections: rows.length, out },
      () => `Wrote ${counted(rows.length, 'correction')} to ${out}.`,
    );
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
