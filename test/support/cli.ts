import { spawn } from 'node:child_process';
import { inject, onTestFinished } from 'vitest';

const WITHOUT_KEYS = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/_API_KEY$|_BASE_URL$|^ELENCHUS_/.test(name)),
);

/** Starts the built command. `endpoint` becomes the server behind `openai:` models. */
export function startCli(args, options) {
  const {
    cwd,
    endpoint,
    env = {},
    input = '',
    launcher = [],
    command = inject('command'),
  } = options;
  const [program, ...words] = [...launcher, process.execPath, command, ...args];
  const child = spawn(program, words, {
    cwd,
    env: { ...WITHOUT_KEYS, ...(endpoint && { OPENAI_BASE_URL: endpoint.url }), ...env },
  });
  onTestFinished(() => child.kill('SIGKILL'));
  child.stdin.on('error', () => {}).end(input);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const ended = new Promise((resolve) => {
    child.on('close', (status) =>
      resolve({ status, ...output, json: () => JSON.parse(output.stdout) }),
    );
  });
  return { child, output, ended };
}

/** Runs the built command to its end: `{status, stdout, stderr, json()}`. */
export const cli = (args, options) => startCli(args, options).ended;
