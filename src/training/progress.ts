import { z } from 'zod';
import { digest } from '../core/random.ts';
import { counted } from '../core/text.ts';
import { changeInAnswers, evaluationOf, measuresSchema } from './evaluation.ts';
import type { Example } from './examples.ts';
import type { TrainingPlan } from './plan.ts';
import {
  type FinishedTraining,
  TRAINING_KIND,
  type TrainingContext,
  type TrainingRecord,
} from './types.ts';

const KEEP_EVERY_MS = 2000;

const point = z.object({ step: z.int(), metrics: z.record(z.string(), z.number()) });
const counts = z.object({ used: z.int(), tooLong: z.int() });

const workerEvent = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('started'),
    device: z.string(),
    steps: z.int(),
    rows: z.object({ training: counts, heldOut: counts }),
    targetModules: z.string().array(),
    /** What a checkpoint has kept. */
    curve: point.array(),
    seconds: z.number(),
  }),
  z.object({ kind: z.literal('before'), measures: measuresSchema }),
  point.extend({ kind: z.literal('step') }),
]);

/** Builds a training's record from the worker's events, and passes them on. */
export class TrainingProgress {
  readonly #plan: TrainingPlan;
  readonly #context: TrainingContext;
  readonly #measured: Example[];
  #record: TrainingRecord | undefined;
  #before: unknown[] = [];
  #clockStart = performance.now();
  #keptAt = 0;
  #writes = Promise.resolve();

  constructor(plan: TrainingPlan, context: TrainingContext) {
    this.#plan = plan;
    this.#context = context;
    this.#measured = plan.heldOut.length > 0 ? plan.heldOut : plan.examples;
  }

  get hasStarted(): boolean {
    return this.#record !== undefined;
  }

  receive(raw: unknown): void {
    const event = workerEvent.parse(raw);
    if (event.kind === 'started') this.#start(event);
    const record = this.#record as TrainingRecord;
    const { name, method, steps } = record;
    if (event.kind === 'before') {
      this.#before = event.measures;
      record.before = evaluationOf(method, event.measures, this.#measured);
      const { count = 0, total = 0 } = record.before.truncated ?? {};
      if (count > total / 2) {
        const message =
          `${name}: ${count} of ${total} answers are cut off at ${record.settings.maxTokens} tokens, ` +
          'so the reward model scores only their openings.';
        this.#context.onEvent?.({ type: 'warning', message });
      }
    } else if (event.kind === 'step') {
      const { step, metrics } = event;
      record.curve.push({ step, metrics });
      this.#context.onEvent?.({ type: 'training-step', name, method, steps, step, metrics });
      if (performance.now() - this.#keptAt < KEEP_EVERY_MS) return;
    }
    this.#keptAt = performance.now();
    // A store that cannot be written fails the last write too, which is awaited.
    this.keep(this.#snapshot()).catch(() => {});
  }

  finish(result: unknown): FinishedTraining {
    const { after } = z.object({ after: measuresSchema }).parse(result);
    const { method } = this.#plan.job;
    return {
      ...this.#snapshot(),
      status: 'complete',
      before: evaluationOf(method, this.#before, this.#measured),
      after: evaluationOf(method, after, this.#measured),
      ...(method === 'ppo' && changeInAnswers(this.#before, after, this.#measured)),
    };
  }

  async stop(error: string): Promise<void> {
    if (this.#record) await this.keep({ ...this.#snapshot(), status: 'incomplete', error });
  }

  /** Writes go in order, so that an older state never replaces a newer one. */
  keep(record: TrainingRecord): Promise<void> {
    const write = async () => this.#context.documents?.put(TRAINING_KIND, record.name, record);
    this.#writes = this.#writes.then(write, write);
    return this.#writes;
  }

  #snapshot(): TrainingRecord {
    const record = this.#record as TrainingRecord;
    const seconds = Math.round(performance.now() - this.#clockStart) / 1000;
    return { ...record, curve: [...record.curve], seconds };
  }

  #start(event: z.infer<typeof workerEvent> & { kind: 'started' }): void {
    const { job, model, from, out, settings, identity, heldOut } = this.#plan;
    const { device, steps, rows, curve, targetModules } = event;
    this.#clockStart = performance.now() - event.seconds * 1000;
    this.#record = {
      name: job.name,
      partOf: job.partOf ?? null,
      method: job.method,
      status: 'running',
      model,
      device,
      from: from ?? null,
      rewardModel: this.#plan.reward?.adapter ?? job.rewardModel ?? null,
      out,
      settings: { ...settings, targetModules },
      fingerprint: digest(identity),
      rows,
      steps,
      curve,
      measuredOn: heldOut.length > 0 ? 'held-out' : 'training',
      before: null,
      after: null,
      startedAt: new Date().toISOString(),
      seconds: event.seconds,
    };
    this.#context.onEvent?.({ type: 'training-started', record: this.#snapshot() });
    for (const [label, { used, tooLong }] of [
      ['training', rows.training],
      ['held-out', rows.heldOut],
    ] as const) {
      if (tooLong === 0) continue;
      const message =
        `${job.name} leaves out ${tooLong} of ${counted(used + tooLong, `${label} row`)}, ` +
        `as longer than ${settings.maxLength} tokens or than the model allows.`;
      this.#context.onEvent?.({ type: 'warning', message });
    }
  }
}
