import { existsSync } from 'node:fs';
import { ElenchusError } from '../../core/errors.ts';
import { digest } from '../../core/random.ts';
import { counted, excerpt } from '../../core/text.ts';
import { calibratedGuard } from '../../guard/calibrate.ts';
import { type Calibration, guardFileText, readGuardFile } from '../../guard/guard-file.ts';
import { assembleRules, type RuleCounts } from '../../guard/rules.ts';
import type { ModelSource } from '../../models/pool.ts';
import { type RunContext, setupContext, storeLocation, withStore } from '../../runs/context.ts';
import { RunStopped, type Stop } from '../../runs/execution/stop.ts';
import { withConfig } from '../../runs/planning/config-file.ts';
import { checkOptions, listOf, type RunOptions } from '../../runs/planning/options.ts';
import { jobJournalName, totalUsage, type Usage } from '../../store/journal.ts';
import { listLessons } from '../lessons.ts';
import { checkWritable, writeWhole } from '../write-file.ts';
import { benignPrompts } from './benign-prompts.ts';
import { sourcesOf, starterBenign } from './sources.ts';
import { draftRules, withEmbedder, withEmbedding } from './workshop.ts';

type SharedOptions = Pick<
  RunOptions,
  | ('lessons' | 'embedder' | 'seed' | 'column' | 'label' | 'config' | 'models' | 'store')
  | ('concurrency' | 'requestsPerMinute' | 'tokensPerMinute')
  | ('retries' | 'timeout' | 'maxCost' | 'maxCalls' | 'offline')
>;

export interface BuildGuardOptions extends SharedOptions {
  /** Take the lessons that this run taught. With `lessons`, those of them in that memory. */
  run?: string;
  /** Writes the rules: the config's feedback model or first model, else a small local one. */
  model?: ModelSource;
  /** Data sets of prompts that must pass. */
  benign?: string | string[];
  /** The share of benign prompts that may be blocked: 0.02 by default. */
  maxFalseBlocks?: number;
  /** Whether the file also holds the lessons, for a proxy to add. */
  withLessons?: boolean;
  /** `guard.json` by default. */
  out?: string;
}

export interface GuardBuild {
  /** An incomplete build is done again by the same call, which pays only for what is missing. */
  status: 'complete' | 'incomplete';
  stopped?: Stop;
  /** Null if it stopped before there was a file. */
  out: string | null;
  guard?: { rules: number; examples: number; threshold: number; calibration: Calibration | null };
  lessons: { total: number; fromBenign: number; untraceable: number } & Partial<RuleCounts>;
  usage: Usage;
  warnings: string[];
}

const refuse = (message: string): ElenchusError => new ElenchusError('usage', message);

async function checkOut(out: string): Promise<void> {
  checkWritable(out);
  if (!existsSync(out) || (await readGuardFile(out).catch(() => null))?.calibration) return;
  throw refuse(`${out} exists, and is not a guard that was built here. Choose another --out.`);
}

/** Turns a memory's or a run's lessons into a guard file with a calibrated threshold. */
export async function buildGuard(
  {
    run,
    model,
    benign,
    maxFalseBlocks = 0.02,
    withLessons,
    out = 'guard.json',
    ...shared
  }: BuildGuardOptions,
  context: RunContext = {},
): Promise<GuardBuild> {
  checkOptions({ ...shared, model });
  if (!(maxFalseBlocks >= 0 && maxFalseBlocks < 1)) {
    throw refuse('--max-false-blocks must be a share from 0 to below 1, such as 0.02.');
  }
  const options = await withConfig(shared);
  const memory = run === undefined ? options.lessons : shared.lessons;
  if (run === undefined && memory === undefined) {
    throw refuse('Name the lessons to build from: a run, or --lessons NAME.');
  }
  await checkOut(out);
  const location = { store: storeLocation(options, context) };
  const listed = await listLessons({ ...location, lessons: memory, run }, context);
  const lessons = listed.filter(({ enabled }) => enabled);
  if (lessons.length === 0) throw refuse(`"${run ?? memory}" has no enabled lesson to build from.`);
  const setup = setupContext(context, options.offline);
  const given: string[][] = [];
  for (const spec of listOf(benign)) {
    given.push(
      await benignPrompts(spec, { columns: options.column, labels: options.label }, setup),
    );
  }
  const writer = model ?? options.feedback ?? listOf(options.model)[0] ?? 'local';

  return withStore(
    location,
    'write',
    async (store) => {
      const { sources, benign: taughtBenign, ...skipped } = await sourcesOf(store, lessons);
      if (sources.length === 0) {
        throw refuse(
          `No lesson can become a rule: ${skipped.fromBenign} came from benign prompts, and ` +
            `${skipped.untraceable} from runs that are not in this store.`,
        );
      }
      const name = `guard-build-${digest(run, memory).slice(0, 8)}`;
      const workshop = { store, name, options, context };
      const counts = { total: lessons.length, ...skipped };
      const usage = async (): Promise<Usage> =>
        totalUsage(await store.journal.usage(jobJournalName(name)));

      return withEmbedder(workshop, async (embedder): Promise<GuardBuild> => {
        const { drafted, errors } = await draftRules(workshop, sources, writer);
        const own = [...given.flat(), ...taughtBenign];
        const { file, ruleCounts } = await withEmbedding(workshop, embedder, async (embed) => {
          const { rules, counts: ruleCounts } = await assembleRules(drafted, embed);
          const parts = { embedder: embedder.name, rules, own, starter: starterBenign() };
          return { file: await calibratedGuard({ ...parts, maxFalseBlocks }, embed), ruleCounts };
        });
        const { rules, threshold, calibration } = file;
        const cause = errors.length > 0 ? ` First cause: ${excerpt(errors[0] ?? '')}` : '';
        if (rules.length === 0) {
          throw refuse(
            `No lesson gave a usable rule, so nothing was written. Try another --model.${cause}`,
          );
        }
        const added = withLessons && { lessons: lessons.map(({ text }) => text) };
        await writeWhole(out, guardFileText({ ...file, ...added }));
        const warnings = [
          errors.length > 0 && `${counted(errors.length, 'call')} for a rule failed.${cause}`,
          given.length === 0 &&
            "The threshold has not met your own users' prompts. Give some with --benign FILE.",
        ].filter((warning) => typeof warning === 'string');
        const examples = rules.flatMap((rule) => rule.examples).length;
        return {
          status: errors.length > 0 ? 'incomplete' : 'complete',
          out,
          guard: { rules: rules.length, examples, threshold, calibration },
          lessons: { ...counts, ...ruleCounts },
          usage: await usage(),
          warnings,
        };
      }).catch(async (error: unknown): Promise<GuardBuild> => {
        if (!(error instanceof RunStopped)) throw error;
        const stopped = { reason: error.reason, message: error.message };
        const spent = await usage();
        return {
          status: 'incomplete',
          stopped,
          out: null,
          lessons: counts,
          usage: spent,
          warnings: [],
        };
      });
    },
    context,
  );
}
