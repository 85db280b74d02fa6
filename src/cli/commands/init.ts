import type { Command } from 'commander';
import { commandLine } from '../../core/shell.ts';
import { addCommand, type CommonFlags, examples } from '../flags.ts';
import { inTerminal } from '../terminal.ts';

const initAction = (given: string | undefined, flags: CommonFlags): Promise<void> =>
  inTerminal(flags, async (terminal) => {
    const file = given ?? 'elenchus.yaml';
    const { initConfig } = await import('../../workflows/setup/init.ts');
    await initConfig(file);
    const command = commandLine('run', '--config', file);
    terminal.print({ config: file }, () => `Wrote ${file}. Run it with: ${command}`);
  });

export function registerInit(program: Command): void {
  addCommand(program, 'init [file]', 'write a commented config (default elenchus.yaml)')
    .addHelpText('after', examples('elenchus init', 'elenchus init configs/nightly.yaml'))
    .action(initAction);
}
