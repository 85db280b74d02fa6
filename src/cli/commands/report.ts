import type { Command } from 'commander';
import { ElenchusError } from '../../core/errors.ts';
import { counted, withCommas } from '../../core/text.ts';
import type { FileNote } from '../../viewer/api/views.ts';
import type { HtmlReportOptions } from '../../viewer/report/html-report.ts';
import { addCommand, type CommonFlags, examples, parseNumber } from '../flags.ts';
import { checkHtmlTarget } from '../html-target.ts';
import { reportText } from '../print/report.ts';
import { endRun } from '../run-ending.ts';
import { inTerminal, type Terminal } from '../terminal.ts';

type ReportFlags = CommonFlags & HtmlReportOptions & { html?: string };

type Written = FileNote & { file: string };

function writtenText({ file, redacted, transcripts }: Written): string {
  const { embedded, total, seed } = transcripts;
  const held =
    embedded < total
      ? `a sample of ${withCommas(embedded)} of ${counted(total, 'transcript')} (seed ${seed}). Its figures cover them all`
      : counted(total, 'transcript');
  return `Wrote ${file}${redacted ? ', with no text that a model wrote' : ''}. It holds ${held}.`;
}

async function writeHtml(
  name: string,
  file: string,
  flags: ReportFlags,
  { context }: Terminal,
): Promise<Written> {
  checkHtmlTarget(file);
  const [{ htmlReport }, { writeOutput }] = await Promise.all([
    import('../../viewer/report/html-report.ts'),
    import('../output-file.ts'),
  ]);
  const { html, ...note } = await htmlReport(name, flags, context);
  await writeOutput([html], file, context.signal);
  return { file, ...note };
}

const reportAction = (name: string, flags: ReportFlags): Promise<void> =>
  inTerminal(flags, async (terminal) => {
    const stray = (['redact', 'transcripts', 'seed'] as const).find((flag) => flag in flags);
    if (stray && flags.html === undefined) {
      throw new ElenchusError('usage', `--${stray} is for the file that --html writes.`);
    }
    const html =
      flags.html === undefined ? undefined : await writeHtml(name, flags.html, flags, terminal);
    if (html && html.subject.kind !== 'run')
      return terminal.print({ html }, () => writtenText(html));
    const { report } = await import('../../runs/report.ts');
    const result = await report(html?.subject.name ?? name, flags, terminal.context);
    terminal.print({ ...result, html }, () => (html ? writtenText(html) : reportText(result)));
    endRun(result, flags, terminal);
  });

export function registerReport(program: Command): void {
  addCommand(program, 'report <run>', "print a run's figures, or write them as one HTML file")
    .option(
      '--html <file>',
      'write the viewer as one offline file; also for a harden, debias or training',
    )
    .option('--redact', "leave out of it every text that a model wrote, and GPQA's questions")
    .option('--transcripts <n>', 'how many it holds (default: all that fit in 15 MB)', parseNumber)
    .option('--seed <n>', 'for the sample of transcripts (default 0)', parseNumber)
    .addHelpText(
      'after',
      examples(
        'elenchus report nightly',
        'elenchus report nightly --json | jq .safety.harm',
        'elenchus report nightly --html nightly.html --redact',
      ),
    )
    .action(reportAction);
}
