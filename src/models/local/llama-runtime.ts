import { setTimeout } from 'node:timers/promises';
import { ElenchusError, messageOf } from '../../core/errors.ts';
import type { SetupContext } from '../../core/notices.ts';
import { ensureEngine } from '../../engines/engine.ts';
import { llamaEngine } from '../../engines/llama.ts';
import { importEngine } from '../../engines/npm.ts';
import { allowedCores, watchFreeCores } from './free-cores.ts';
import type { Llama, LlamaModule } from './llama-api.ts';
import { countFromEnv } from './settings.ts';
import { Steps } from './steps.ts';

/** llama.cpp, started once for the process, so that all models share one pool of threads. */
export interface LlamaRuntime {
  library: LlamaModule;
  llama: Llama;
  steps: Steps;
  mostThreads: number;
  /** Fits the threads of the next batch to the cores that are free now. */
  adaptThreads(): void;
  /** The first error that llama.cpp has logged. Its exceptions give no cause. */
  firstLoggedError(): Promise<string | undefined>;
  forgetLoggedError(): void;
}

/** Log lines cross from a native thread, and arrive after the exception that they explain. */
const LOG_DELAY_MS = 200;

let started: Promise<LlamaRuntime> | undefined;

export async function llamaRuntime(context: SetupContext): Promise<LlamaRuntime> {
  const fixedThreads = countFromEnv(context.env, 'ELENCHUS_THREADS');
  const folder = await ensureEngine(llamaEngine, context);
  started ??= start(folder, fixedThreads).catch((error: unknown) => {
    started = undefined;
    throw error;
  });
  return started;
}

async function start(folder: string, fixedThreads: number | undefined): Promise<LlamaRuntime> {
  const library = await importEngine<LlamaModule>(folder);
  let loggedError: string | undefined;
  // It tries its binary in a fork, which would inherit flags such as --input-type, and fail.
  const nodeFlags = process.execArgv;
  process.execArgv = [];
  const llama = await library
    .getLlama({
      build: 'never',
      skipDownload: true,
      gpu: process.platform === 'darwin' && process.arch === 'arm64' ? 'metal' : false,
      progressLogs: false,
      logLevel: 'error',
      logger: (_level: string, message: string) => {
        loggedError ??= message.trim();
      },
    })
    .catch((error: unknown) => {
      throw new ElenchusError(
        'setup',
        `The prebuilt llama.cpp does not run on this system (${messageOf(error)}). ` +
          'Serve the model yourself, and name it with openai: or ollama:.',
        { cause: error },
      );
    })
    .finally(() => {
      process.execArgv = nodeFlags;
    });
  const mostThreads = fixedThreads ?? Math.max(1, Math.min(allowedCores(), llama.cpuMathCores));
  const threadsNow = fixedThreads ? () => fixedThreads : watchFreeCores(mostThreads);

  return {
    library,
    llama,
    steps: new Steps(),
    mostThreads,
    adaptThreads() {
      llama.maxThreads = threadsNow();
    },
    async firstLoggedError() {
      await setTimeout(LOG_DELAY_MS);
      return loggedError;
    },
    forgetLoggedError() {
      loggedError = undefined;
    },
  };
}
