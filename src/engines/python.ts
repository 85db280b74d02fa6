import { join } from 'node:path';
import { ElenchusError } from '../core/errors.ts';
import type { SetupContext } from '../core/notices.ts';
import { runTool } from './run-tool.ts';

const OLDEST_MINOR = 10;
const TORCH_CPU_INDEX = 'https://download.pytorch.org/whl/cpu';
const ADVICE =
  `Install Python 3.${OLDEST_MINOR} or later, or point ELENCHUS_PYTHON at it. ` +
  'A GGUF model named with local: needs no Python.';

const onWindows = process.platform === 'win32';

const interpreter = (env: SetupContext['env']): string =>
  env.ELENCHUS_PYTHON || (onWindows ? 'python' : 'python3');

export async function checkPython(context: SetupContext): Promise<void> {
  const command = interpreter(context.env);
  const version = await runTool(
    { command, args: ['--version'], purpose: 'run Python', ifMissing: ADVICE },
    context,
  );
  if (!(Number(/Python 3\.(\d+)/.exec(version)?.[1]) >= OLDEST_MINOR)) {
    throw new ElenchusError('setup', `${command} says it is "${version}". ${ADVICE}`);
  }
}

/** The full path of the interpreter if it has all these modules, else null. It imports none. */
export async function interpreterWith(
  modules: string[],
  context: SetupContext,
): Promise<string | null> {
  const script =
    'import sys; from importlib.util import find_spec; sys.path = [p for p in sys.path if p]; ' +
    'print("found " + sys.executable if all(map(find_spec, sys.argv[1:])) else "lacking")';
  const command = interpreter(context.env);
  const output = await runTool(
    { command, args: ['-c', script, ...modules], purpose: 'run Python', ifMissing: ADVICE },
    context,
  );
  return /^found (.+)/m.exec(output)?.[1] ?? null;
}

/** Only the interpreter is ever run, because a venv's scripts break when its folder is renamed. */
export const venvPython = (venv: string): string =>
  onWindows ? join(venv, 'Scripts', 'python.exe') : join(venv, 'bin', 'python');

export const runPython = (
  venv: string,
  args: string[],
  purpose: string,
  context: SetupContext,
): Promise<string> =>
  runTool(
    {
      command: venvPython(venv),
      args,
      purpose,
      ifMissing: "The Python that made it may be gone. Delete the engine's folder to reinstall it.",
    },
    context,
  );

export interface PythonPins {
  torch: string;
  packages: string[];
  /** Take PyTorch's CUDA build on Linux, in place of the far smaller CPU build. */
  cuda?: boolean;
}

export const createEmptyVenv = (venv: string, context: SetupContext): Promise<string> =>
  runTool(
    {
      command: interpreter(context.env),
      args: ['-m', 'venv', venv],
      purpose: 'create a Python environment',
      ifMissing: ADVICE,
    },
    context,
  );

export const pipInstall = (venv: string, args: string[], context: SetupContext): Promise<string> =>
  runPython(
    venv,
    ['-m', 'pip', 'install', '--quiet', '--no-input', '--no-compile', ...args],
    'install Python packages',
    context,
  );

export async function createVenv(
  venv: string,
  { torch, packages, cuda }: PythonPins,
  context: SetupContext,
): Promise<void> {
  await createEmptyVenv(venv, context);
  const install = (...args: string[]): Promise<string> => pipInstall(venv, args, context);
  if (process.platform === 'linux' && !cuda) {
    // On Linux, PyPI's torch brings several gigabytes of CUDA. pip's own sources are asked first.
    const cpuBuild = ['--no-deps', `torch==${torch}+cpu`];
    await install(...cpuBuild)
      .catch(() => install(...cpuBuild, '--index-url', TORCH_CPU_INDEX, '--retries', '1'))
      .catch(() => {
        context.signal?.throwIfAborted();
        const message = 'No CPU build of PyTorch can be had. Trying the CUDA build (several GB).';
        context.notify({ type: 'warning', message });
      });
  }
  await install(`torch==${torch}`, ...packages);
}
