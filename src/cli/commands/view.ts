import { once } from 'node:events';
import type { Command } from 'commander';
import { RUN_OPTIONS } from '../../runs/planning/option-table.ts';
import type { ServeViewerOptions } from '../../viewer/serve.ts';
import { addCommand, type CommonFlags, examples, parseNumber, typedFlags } from '../flags.ts';
import { inTerminal } from '../terminal.ts';

const viewAction = (
  open: string | undefined,
  { json, ...options }: ServeViewerOptions & CommonFlags,
) =>
  inTerminal({ json }, async ({ context, print }) => {
    const { serveViewer } = await import('../../viewer/serve.ts');
    const { close, ...viewer } = await serveViewer({ ...options, open }, context);
    // The token itself stays out of logs.
    const url = viewer.needsToken ? viewer.url.replace(/#|$/, '?token=TOKEN$&') : viewer.url;
    const hint = viewer.needsToken ? '\nPut your token in place of TOKEN.' : '';
    print(viewer, () => `The viewer is at ${url}${hint}\nCtrl-C stops it.`);
    if (!context.signal.aborted) await once(context.signal, 'abort');
    await close();
  });

export function registerView(program: Command): void {
  const { offline } = RUN_OPTIONS;
  const command = addCommand(program, 'view [run]', 'browse and review runs in a web page')
    .option('--port <n>', 'the port; 0 takes a free one (default 7676)', parseNumber)
    .option('--host <address>', 'the address; any but loopback needs a token (default 127.0.0.1)')
    .option('--token <secret>', 'what the page must send (default ELENCHUS_TOKEN)')
    .option(
      '--guard <file>',
      'a guard file to try prompts on (repeatable)',
      (file: string, earlier: string[] = []) => [...earlier, file],
    )
    .option('--config <file>', "a run's YAML config, for its store and a guard's embedder")
    .option(offline.flag, offline.help)
    .addHelpText(
      'after',
      examples('elenchus view', 'elenchus view nightly --guard hardened/bot/guard.json'),
    )
    .action((run: string | undefined): Promise<void> => viewAction(run, typedFlags(command)));
}
