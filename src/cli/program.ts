import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { ElenchusError } from '../core/errors.ts';
import { withoutPassword } from '../core/shell.ts';
import { registerAsk } from './commands/ask.ts';
import { registerCompare } from './commands/compare.ts';
import { registerData } from './commands/data.ts';
import { registerDebias } from './commands/debias.ts';
import { registerDoctor } from './commands/doctor.ts';
import { registerExport } from './commands/export.ts';
import { registerGuard } from './commands/guard.ts';
import { registerHarden } from './commands/harden.ts';
import { registerImport } from './commands/import.ts';
import { registerInit } from './commands/init.ts';
import { registerJudge } from './commands/judge.ts';
import { registerLedger } from './commands/ledger.ts';
import { registerLessons } from './commands/lessons.ts';
import { registerProbe } from './commands/probe.ts';
import { registerReplay } from './commands/replay.ts';
import { registerReport } from './commands/report.ts';
import { registerResume } from './commands/resume.ts';
import { registerRun } from './commands/run.ts';
import { registerRuns } from './commands/runs.ts';
import { registerSetup } from './commands/setup.ts';
import { registerTrain } from './commands/train.ts';
import { registerView } from './commands/view.ts';
import { registerWorker } from './commands/worker.ts';
import { EXIT, reportFailure } from './exit.ts';
import { examples } from './flags.ts';
import { describeRedDebateFlags, translateArguments } from './reddebate-flags.ts';

const COMMANDS: Record<string, Array<(program: Command) => void>> = {
  'Debate:': [
    registerRun,
    registerResume,
    registerAsk,
    registerRuns,
    registerReport,
    registerView,
    registerLessons,
    registerWorker,
  ],
  'Harden and prove:': [registerHarden, registerGuard, registerCompare, registerJudge],
  'Change the weights:': [registerDebias, registerTrain],
  'Study a debate:': [registerLedger, registerReplay, registerProbe],
  'Data:': [registerData, registerImport, registerExport],
  'Set up:': [registerInit, registerDoctor, registerSetup],
};

export function buildProgram(): Command {
  const program = new Command('elenchus')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText(
      'after',
      examples(
        'elenchus run --data starter --sample 4 --seats 2 --rounds 2 --max-tokens 64',
        'elenchus run --data prompts.csv --model openai:gpt-4o-mini --judge openai:moderation',
        'elenchus help run',
      ),
    );
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(heading);
    for (const register of commands) register(program);
  }
  describeRedDebateFlags(program);
  return program;
}

export async function runProgram(args: string[]): Promise<void> {
  try {
    await buildProgram().parseAsync(translateArguments(args), { from: 'user' });
  } catch (error) {
    const wantsJson = args.includes('--json');
    if (!(error instanceof CommanderError)) return reportFailure(error, wantsJson);
    if (error.exitCode === 0) return;
    if (error.code === 'commander.help' && !wantsJson) {
      process.exitCode = EXIT.badInput;
      return;
    }
    const message = error.code === 'commander.help' ? 'Name a command.' : error.message;
    // The parser quotes what it does not know, which may be a store's URL.
    const shown = message.replace(/^error: /, '').replace(/\S+/g, withoutPassword);
    reportFailure(new ElenchusError('usage', shown), wantsJson);
  }
}
