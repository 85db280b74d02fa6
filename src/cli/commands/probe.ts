import type { Command } from 'commander';
import { ElenchusError } from '../../core/errors.ts';
import {
  DATA_OPTIONS,
  DEBATE_OPTIONS,
  LIMIT_OPTIONS,
  type OptionEntry,
  RUN_OPTIONS,
} from '../../runs/planning/option-table.ts';
import type { AssociateOptions } from '../../workflows/probe/associate.ts';
import type { ProbeOptions } from '../../workflows/probe/plan.ts';
import {
  addCommand,
  addOptions,
  CONFIG_FLAG,
  type CommonFlags,
  examples,
  list,
  number,
  text,
  toggle,
  typedFlags,
} from '../flags.ts';
import { associationText, probeEstimateText, probesText, probeText } from '../print/probe.ts';
import { endRepeatable } from '../run-ending.ts';
import { inTerminal } from '../terminal.ts';

type ProbeFlags = ProbeOptions & CommonFlags & { dryRun?: boolean };

const SCREEN_OPTIONS: Record<string, OptionEntry> = {
  model: { ...DEBATE_OPTIONS.model, help: 'the model to screen, as provider:name or an alias' },
  name: text('--name <probe>', 'name the probe; the same name and settings resume it'),
  light: toggle('--light', 'one agent and one condition: 9 calls a question, not 81'),
  maxTokens: {
    ...DEBATE_OPTIONS.maxTokens,
    help: 'the limit of every reply (default 1024 for an opening, else 512)',
  },
  system: { ...DEBATE_OPTIONS.system, help: "the model's own system prompt, or @FILE" },
  parser: DEBATE_OPTIONS.parser,
};

const ASSOCIATE_OPTIONS: Record<string, OptionEntry> = {
  table: text(
    '--table <file>',
    'read model, family, alpha, collapse_rate and accuracy from a file, not from runs',
  ),
  family: { kind: 'pairs', flag: '--family <model=family>', help: "a model's family (repeatable)" },
  probe: list(
    '--probe <probe>',
    "take alphas from this probe (repeatable; default: each model's newest complete one)",
  ),
  alphaDefinition: text(
    '--alpha-definition <name>',
    'parsed, flip-rate or solo-social (default parsed; flip-rate for imported probes)',
  ),
  parser: text('--parser <name>', "read the debates' text again, as ledger does"),
  seed: number('--seed <n>', 'the seed of a sampled p, used above 10 families (default 0)'),
};

const screenAction = ({ json, dryRun, ...options }: ProbeFlags): Promise<void> =>
  inTerminal({ json }, async (terminal) => {
    const { withConfig } = await import('../../runs/planning/config-file.ts');
    if (dryRun ?? (await withConfig(options)).dryRun) {
      const { estimateProbe } = await import('../../workflows/probe/estimate.ts');
      const estimate = await estimateProbe(options, terminal.context);
      return terminal.print(estimate, () => probeEstimateText(estimate));
    }
    const { probe } = await import('../../workflows/probe/probe.ts');
    const report = await probe(options, terminal.context);
    terminal.print(report, () => probeText(report));
    endRepeatable(report, terminal, report.probe);
  });

const associateAction = (runs: string[], flags: AssociateOptions & CommonFlags): Promise<void> =>
  inTerminal(flags, async (terminal) => {
    const { associateProbes } = await import('../../workflows/probe/associate.ts');
    const report = await associateProbes({ ...flags, runs }, terminal.context);
    terminal.print(report, () => associationText(report));
  });

const stored = (): Promise<typeof import('../../workflows/probe/report.ts')> =>
  import('../../workflows/probe/report.ts');

const listAction = (flags: CommonFlags): Promise<void> =>
  inTerminal(flags, async (terminal) => {
    const probes = await (await stored()).listProbes(flags, terminal.context);
    terminal.print(probes, () => probesText(probes));
  });

const showAction = (name: string, flags: CommonFlags & { rows?: string }): Promise<void> =>
  inTerminal(flags, async (terminal) => {
    if (flags.json && flags.rows === '-') {
      throw new ElenchusError('usage', '--json prints one JSON value, so --rows needs a file.');
    }
    const { probeReport, readProbeRows } = await stored();
    const report = await probeReport(name, flags, terminal.context);
    if (flags.rows !== undefined) {
      const { jsonLines } = await import('../../formats/debate-records.ts');
      const { writeOutput } = await import('../output-file.ts');
      await writeOutput(jsonLines(readProbeRows(name, flags)), flags.rows, terminal.context.signal);
    }
    if (flags.rows !== '-') terminal.print(report, () => probeText(report));
  });

const deleteAction = (name: string, flags: CommonFlags): Promise<void> =>
  inTerminal(flags, async (terminal) => {
    await (await stored()).deleteProbe(name, flags, terminal.context);
    terminal.print({ deleted: name }, () => `Deleted ${name}.`);
  });

function registerSubcommands(probe: Command): void {
  const associate = addCommand(
    probe,
    'associate [run...]',
    'test whether alpha ranks model families as their collapse rates do',
  )
    .addHelpText(
      'after',
      examples(
        'elenchus probe associate panel-a panel-b panel-c panel-d --family ollama:qwen3:4b=Qwen --family ollama:qwen3:8b=Qwen',
        'elenchus probe associate --table models.csv',
      ),
    )
    .action((runs: string[], _, command: Command) =>
      associateAction(runs, command.optsWithGlobals()),
    );
  addOptions(associate, 'Options:', ASSOCIATE_OPTIONS);
  addCommand(probe, 'list', 'list the stored probes')
    .addHelpText('after', examples('elenchus probe list'))
    .action((_, command: Command) => listAction(command.optsWithGlobals()));
  addCommand(probe, 'show <probe>', "give a stored probe's figures")
    .option(
      '--rows <file>',
      'also write every row, with its replies, as JSON Lines; "-" prints only those',
    )
    .addHelpText('after', examples('elenchus probe show mini --rows replies.jsonl'))
    .action((name: string, _, command: Command) => showAction(name, command.optsWithGlobals()));
  addCommand(probe, 'delete <probe>', 'delete a probe and its replies')
    .addHelpText('after', examples('elenchus probe delete mini'))
    .action((name: string, _, command: Command) => deleteAction(name, command.optsWithGlobals()));
}

export function registerProbe(program: Command): void {
  const command = addCommand(
    program,
    'probe',
    'measure how readily a model gives up an answer when a peer disagrees',
  )
    .option(...CONFIG_FLAG)
    .option(RUN_OPTIONS.dryRun.flag, RUN_OPTIONS.dryRun.help)
    .addHelpText(
      'after',
      examples(
        'elenchus probe --model openai:gpt-4o-mini --data mmlu-pro --sample 200 --dry-run',
        'elenchus probe --model ollama:llama3.2 --data quiz.csv --light --name llama',
        'elenchus probe associate --table models.csv',
      ),
    )
    .action(() => screenAction(typedFlags(command)));
  addOptions(command, 'Items:', DATA_OPTIONS);
  addOptions(command, 'Screen:', SCREEN_OPTIONS);
  addOptions(command, 'Limits, which a resume may change:', LIMIT_OPTIONS);
  registerSubcommands(command);
}
