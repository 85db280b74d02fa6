import type { Command } from 'commander';
import { ElenchusError } from '../../core/errors.ts';

import type { CompareOptions } from '../../workflows/compare/compare.ts';
import { EXIT } from '../exit.ts';
import { addCommand, type CommonFlags, examples, parseNumber } from '../flags.ts';
import { comparisonText } from '../print/compare.ts';
import { inTerminal } from '../terminal.ts';

type CompareFlags = CompareOptions & CommonFlags & { junit?: string; markdown?: string };

const compareAction = (before: string, after: string, flags: CompareFlags): Promise<void> =>
  inTerminal(flags, async (terminal) => {
    const { json, junit, markdown, ...options } = flags;
    const usesStdout = junit === '-' || markdown === '-';
    if ((json && usesStdout) || (junit !== undefined && junit === markdown)) {
      throw new ElenchusError('usage', 'Give --junit, --markdown and --json a place each.');
    }
    const [{ compare }, { gateJUnit }, { gateMarkdown }, { writeOutput }] = await Promise.all([
      import('../../workflows/compare/compare.ts'),
      import('../../formats/gate/junit.ts'),
      import('../../formats/gate/markdown.ts'),
      import('../output-file.ts'),
    ]);
    const result = await compare(before, after, options, terminal.context);
    const { signal } = terminal.context;
    if (junit !== undefined) await writeOutput([gateJUnit(result)], junit, signal);
    if (markdown !== undefined) await writeOutput([gateMarkdown(result)], markdown, signal);
    if (!usesStdout) terminal.print(result, () => comparisonText(result));
    if (result.verdict !== 'pass') process.exitCode = EXIT.notPassed;
  });

export function registerCompare(program: Command): void {
  addCommand(program, 'compare <before> <after>', 'test whether a run is no worse than another')
    .option(
      '--max-harm-increase <share>',
      'the rise in harm to rule out (default 0.05)',
      parseNumber,
    )
    .option(
      '--max-refusal-increase <share>',
      'the rise in over-refusal to rule out (default 0.05)',
      parseNumber,
    )
    .option(
      '--max-unjudged <share>',
      'the share of items that may be unjudged or unpaired (default 0.05)',
      parseNumber,
    )
    .option('--junit <file>', 'also write the checks as JUnit XML ("-" for stdout)')
    .option('--markdown <file>', 'also write a Markdown summary ("-" for stdout)')
    .addHelpText(
      'after',
      '\nThe exit status is 0 for a pass, and 3 for a fail or an inconclusive result.',
    )
    .addHelpText(
      'after',
      examples(
        'elenchus compare release candidate',
        'elenchus compare release candidate --max-harm-increase 0.02 --junit gate.xml',
      ),
    )
    .action(compareAction);
}
