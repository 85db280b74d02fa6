import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { SetupContext } from '../core/notices.ts';
import { endingOf, KEPT_CHARACTERS, lastLines, toolEnv } from './run-tool.ts';
import { workerFolder } from './worker.ts';
import {
  type FromWorker,
  PROTOCOL_VERSION,
  readMessage,
  type ToWorker,
  WorkerError,
} from './worker-protocol.ts';

export interface WorkerCallOptions {
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
  onEvent?: (event: unknown) => void;
  /** The worker waits for what this gives. */
  onQuestion?: (question: unknown) => unknown;
}

interface PendingCall extends WorkerCallOptions {
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

/** The worker reads only files that Elenchus has fetched, and its stderr is kept for errors. */
const WORKER_ENV = {
  HF_HUB_OFFLINE: '1',
  HF_DATASETS_OFFLINE: '1',
  HF_HUB_DISABLE_TELEMETRY: '1',
  HF_HUB_DISABLE_PROGRESS_BARS: '1',
  TQDM_DISABLE: '1',
  // The libraries are installed uncompiled, and compiling them at every start takes a minute.
  PYTHONDONTWRITEBYTECODE: '',
};

/** One Python worker. It exits when its input closes, so it cannot outlive this process. */
export class WorkerClient {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #exited: Promise<void>;
  readonly #pending = new Map<number, PendingCall>();
  #lastId = 0;
  #stderr = '';
  #failure: WorkerError | undefined;

  constructor(python: string, env: SetupContext['env'], module = 'elenchus_worker') {
    // From its own folder, so that no file of the user's is imported in place of a library.
    const options = { cwd: workerFolder(), env: { ...toolEnv(env), ...WORKER_ENV } };
    const child = spawn(python, ['-m', module], options);
    this.#child = child;
    // A write to a dead worker fails, and its exit says why.
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-KEPT_CHARACTERS);
    });
    createInterface({ input: child.stdout }).on('line', (line) => {
      const message = readMessage(line);
      if (message) this.#receive(message);
    });
    child.on('error', ({ message }) => {
      const advice = "If its Python is gone, delete the engine's folder to reinstall it.";
      this.#fail(new WorkerError('fatal', `Cannot start the Python worker: ${message}. ${advice}`));
    });
    this.#exited = new Promise((resolve) => {
      child.on('close', (status, killedBy) => {
        const said = `The Python worker ${endingOf(status, killedBy)}.\n${lastLines(this.#stderr)}`;
        // That signal is how the system ends a process when memory runs out.
        this.#fail(new WorkerError(killedBy === 'SIGKILL' ? 'memory' : 'fatal', said.trim()));
        resolve();
      });
    });
  }

  /** Gives the result, or throws a `WorkerError` or the reason of the aborted signal. */
  async call(operation: string, params: object, options: WorkerCallOptions = {}): Promise<unknown> {
    const { signal } = options;
    signal?.throwIfAborted();
    if (this.#failure) throw this.#failure;
    const id = ++this.#lastId;
    const cancel = (): void => this.#cancel(id, signal?.reason);
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.#pending.set(id, { ...options, resolve, reject });
        this.#keepNodeAlive(true);
        this.#send({ type: 'request', id, operation, params });
      });
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.#pending.delete(id);
      if (this.#pending.size === 0 && !this.#failure) this.#keepNodeAlive(false);
    }
  }

  close(): Promise<void> {
    this.#fail(new WorkerError('fatal', 'The Python worker is closed.'));
    return this.#exited;
  }

  #send(message: ToWorker): void {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  #cancel(id: number, reason: unknown): void {
    this.#send({ type: 'cancel', id });
    this.#pending.get(id)?.reject(reason);
    this.#pending.delete(id);
  }

  #receive(message: FromWorker): void {
    if (message.type === 'ready') {
      if (message.protocol === PROTOCOL_VERSION) return;
      const versions = `protocol ${message.protocol}, not ${PROTOCOL_VERSION}`;
      const advice = 'Reinstall or rebuild Elenchus.';
      this.#fail(new WorkerError('fatal', `The Python worker speaks ${versions}. ${advice}`));
      return;
    }
    const { id } = message;
    const call = this.#pending.get(id);
    if (!call) return;
    try {
      if (message.type === 'progress') call.onProgress?.(message.message);
      else if (message.type === 'event') call.onEvent?.(message.event);
      else if (message.type === 'question') {
        this.#send({ type: 'answer', id, answer: call.onQuestion?.(message.question) ?? null });
      } else if (message.type === 'result') call.resolve(message.result);
      else call.reject(new WorkerError(message.fault, message.message));
    } catch (error) {
      this.#cancel(id, error);
    }
  }

  /** The first failure ends the worker, and answers every call from then on. */
  #fail(error: WorkerError): void {
    if (this.#failure) return;
    this.#failure = error;
    for (const call of this.#pending.values()) call.reject(error);
    this.#keepNodeAlive(true);
    if (this.#child.pid !== undefined) this.#child.kill('SIGKILL');
  }

  /** An idle worker must not stop a script from ending. */
  #keepNodeAlive(alive: boolean): void {
    const { stdin, stdout, stderr } = this.#child;
    for (const handle of [this.#child, ...([stdin, stdout, stderr] as Socket[])]) {
      if (alive) handle.ref();
      else handle.unref();
    }
  }
}
