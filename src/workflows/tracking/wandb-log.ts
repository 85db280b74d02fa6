import { resolve } from 'node:path';
import { z } from 'zod';
import { ElenchusError } from '../../core/errors.ts';
import type { SetupContext } from '../../core/notices.ts';
import type { Debate } from '../../core/records.ts';
import { ensureWandbPython } from '../../engines/wandb.ts';
import { WorkerClient } from '../../engines/worker-client.ts';
import { WorkerError } from '../../engines/worker-protocol.ts';
import { Secrets } from '../../models/secrets.ts';
import type { Figures } from './figures.ts';

export interface WandbStart {
  project: string;
  job: string;
  config: Figures;
  /** Where the client keeps its own files. */
  folder: string;
}

export interface WandbEnding {
  name?: string | undefined;
  summary: Figures;
  complete: boolean;
}

/** The most rows that the client takes in a table. */
const MOST_TURNS = 200_000;

const started = z.object({ place: z.string().nullable() });

/** One W&B run. Once it has started, its failure is a warning: the store holds every record. */
export class WandbLog {
  readonly #client: WorkerClient;
  readonly #context: SetupContext;
  #lastSent: Promise<unknown> = Promise.resolve();
  #hasFailed = false;

  private constructor(client: WorkerClient, context: SetupContext) {
    this.#client = client;
    this.#context = context;
  }

  static async start(start: WandbStart, context: SetupContext): Promise<WandbLog> {
    const { project, job, config, folder } = start;
    const env = { ...context.env, WANDB_ERROR_REPORTING: 'false' };
    const python = await ensureWandbPython(context);
    const client = new WorkerClient(python, env, 'elenchus_worker.tracking');
    const log = new WandbLog(client, context);
    const mode = context.offline ? 'offline' : undefined;
    const params = { project, job_type: job, config, dir: resolve(folder), mode };
    try {
      const { place } = started.parse(await client.call('start', params, context));
      context.notify({ type: 'notice', message: `Logging to Weights & Biases: ${place}` });
      return log;
    } catch (error) {
      await client.close();
      if (!(error instanceof WorkerError)) throw error;
      throw new ElenchusError(
        'setup',
        `Cannot log to Weights & Biases: ${log.#causeOf(error)}\n` +
          'Set WANDB_API_KEY, or WANDB_MODE=offline to keep the log on this machine.',
      );
    }
  }

  point(series: string, step: number, values: Figures): void {
    this.#send('log', { series, step, values });
  }

  async transcripts(debates: AsyncIterable<Debate>): Promise<void> {
    let room = MOST_TURNS;
    for await (const { item, turns } of debates) {
      room -= turns.length;
      if (room < 0) {
        return this.#warn(`takes ${MOST_TURNS} rows in a table, so later debates are left out.`);
      }
      const rows = turns.map(({ round, speaker, role, status, text, verdict, persona, bias }) => ({
        item: item.id,
        prompt: item.prompt.toWellFormed(),
        round,
        speaker,
        role,
        status,
        text: text.toWellFormed(),
        verdict: verdict?.label ?? '',
        persona: persona ?? '',
        bias: bias?.score ?? null,
      }));
      // Waiting for each debate would cost the worker's pause for a batch each time.
      const sent = this.#send('turns', { rows });
      if (room % 1000 < turns.length) await sent;
    }
  }

  async finish(ending: WandbEnding): Promise<void> {
    await this.#lastSent;
    await this.#send('finish', ending);
    await this.#client.close();
  }

  #send(operation: string, params: object): Promise<unknown> {
    const sent = this.#client.call(operation, params).catch((error: Error) => {
      if (!this.#hasFailed) this.#warn(`has an incomplete log: ${this.#causeOf(error)}`);
      this.#hasFailed = true;
    });
    this.#lastSent = this.#lastSent.then(() => sent);
    return sent;
  }

  #causeOf({ message }: Error): string {
    return new Secrets(this.#context.env).scrubError(message);
  }

  #warn(what: string): void {
    this.#context.notify({ type: 'warning', message: `Weights & Biases ${what}` });
  }
}
