import type { Command } from 'commander';
import { ElenchusError } from '../../core/errors.ts';
import type { RunSummary } from '../../runs/catalog.ts';
import { addCommand, type CommonFlags, examples } from '../flags.ts';
import { table } from '../print/table.ts';
import { inTerminal } from '../terminal.ts';

function runsText(runs: RunSummary[]): string {
  if (runs.length === 0) return 'The store holds no runs.';
  const rows = runs.map(({ run, protocol, status, items, createdAt }) => [
    run,
    protocol,
    status,
    `${items.finished}/${items.total}`,
    createdAt.slice(0, 16).replace('T', ' '),
  ]);
  return table(['run', 'protocol', 'status', 'items', 'started (UTC)'], rows);
}

export function registerRuns(program: Command): void {
  addCommand(program, 'runs', 'list runs, or delete one')
    .argument('[action]', 'list (the default) or delete')
    .argument('[run]', 'the run to delete; lessons in a named memory stay')
    .addHelpText('after', examples('elenchus runs', 'elenchus runs delete nightly'))
    .action((action = 'list', name: string | undefined, flags: CommonFlags) =>
      inTerminal(flags, async (terminal) => {
        const { deleteRun, listRuns } = await import('../../runs/catalog.ts');
        if (action === 'list' && name === undefined) {
          const runs = await listRuns(flags, terminal.context);
          return terminal.print(runs, () => runsText(runs));
        }
        if (action !== 'delete' || name === undefined) {
          throw new ElenchusError('usage', 'Write "elenchus runs" or "elenchus runs delete RUN".');
        }
        await deleteRun(name, flags, terminal.context);
        terminal.print({ deleted: name }, () => `Deleted ${name}.`);
      }),
    );
}
