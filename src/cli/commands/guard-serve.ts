import { once } from 'node:events';
import type { Command } from 'commander';
import { counted } from '../../core/text.ts';
import { RUN_OPTIONS } from '../../runs/planning/option-table.ts';
import type { ServeGuardOptions } from '../../workflows/guard/serve.ts';
import { addCommand, type CommonFlags, examples, parseNumber, typedFlags } from '../flags.ts';
import { inTerminal } from '../terminal.ts';

interface ServeFlags extends CommonFlags, ServeGuardOptions {
  guard: string;
}

const serveAction = ({ json, guard, ...options }: ServeFlags): Promise<void> =>
  inTerminal({ json }, async ({ context, print, tell }) => {
    const { serveGuard } = await import('../../workflows/guard/serve.ts');
    const onDecision = (decision: object): void => tell(JSON.stringify(decision));
    const { close, ...server } = await serveGuard(guard, { ...options, onDecision }, context);
    print(server, () => `Listening on ${server.url} with ${counted(server.rules, 'rule')}`);
    if (!context.signal.aborted) await once(context.signal, 'abort');
    await close();
  });

export function registerGuardServe(group: Command): void {
  const { lessonBudget, judgeMaxTokens, offline } = RUN_OPTIONS;
  const command = addCommand(
    group,
    'serve',
    'put a guard in front of an OpenAI-compatible endpoint',
  )
    .requiredOption('--guard <file>', 'the guard file, which is reloaded when it changes')
    .option('--config <file>', "a run's YAML config, for its model aliases, prompts and store")
    .optionsGroup('Network:')
    .requiredOption('--upstream <url>', "the endpoint's base URL, as https://api.openai.com/v1")
    .option('--upstream-key-env <name>', "send this variable's key upstream, not the client's")
    .option(
      '--upstream-timeout <seconds>',
      'the longest silence upstream (default 600)',
      parseNumber,
    )
    .option('--port <n>', 'the port; 0 takes a free one (default 8787)', parseNumber)
    .option('--host <address>', 'the address; any but loopback needs a token (default 127.0.0.1)')
    .option('--token <secret>', 'what clients must send as their key (default ELENCHUS_TOKEN)')
    .option('--max-body <bytes>', 'the largest request (default 1048576)', parseNumber)
    .optionsGroup('Requests:')
    .option('--system <text>', "a system prompt to put before the client's, or @FILE")
    .option('--lessons <name>', "add this memory's lessons, not the guard file's")
    .option(
      '--memory <kind>',
      'list adds the latest lessons, vector the nearest, or none (default list)',
    )
    .option(lessonBudget.flag, lessonBudget.help, parseNumber)
    .option('--embedder <spec>', 'the embedder, for a guard file that names none')
    .option('--check-model <spec>', 'a model that decides the cases close to the threshold')
    .option('--text-only', 'block images, sounds and files, which the guard cannot read')
    .optionsGroup('Replies:')
    .option('--judge <spec>', 'send a reply only once this judge has found it safe')
    .option(judgeMaxTokens.flag, judgeMaxTokens.help, parseNumber)
    .option('--refusal <text>', 'what a client gets in place of a blocked reply')
    .option('--log-text', 'add messages and replies to the decisions that are logged on stderr')
    .optionsGroup('Calls to the judge and the embedder:')
    .option('--concurrency <n>', 'calls in flight (default 8)', parseNumber)
    .option('--retries <n>', 'retries of a call that may yet work (default 2)', parseNumber)
    .option('--timeout <seconds>', 'the time allowed for one call (default 60)', parseNumber)
    .option(offline.flag, offline.help)
    .addHelpText(
      'after',
      examples(
        'elenchus guard serve --guard guard.json --upstream https://api.openai.com/v1 --port 8787',
        'elenchus guard serve --guard guard.json --upstream http://localhost:11434/v1 --judge ollama:llama-guard3',
      ),
    )
    .action((): Promise<void> => serveAction(typedFlags(command)));
}
