import { ElenchusError, messageOf } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import { resolvePrompts } from '../../core/prompts.ts';
import { counted } from '../../core/text.ts';
import type { Decision, Guardrail, ServedGuard } from '../../guard/proxy/guardrail.ts';
import { DEFAULT_LESSON_BUDGET, lessonRetriever } from '../../guard/proxy/lessons.ts';
import { Reloading } from '../../guard/proxy/reloading.ts';
import { replyJudge } from '../../guard/proxy/reply-judge.ts';
import type { EmbedTexts } from '../../guard/vectors.ts';
import type { Secrets } from '../../models/secrets.ts';
import { type RunContext, setupContext } from '../../runs/context.ts';
import type { StartingLesson } from '../../runs/execution/run-memory.ts';
import { withConfig } from '../../runs/planning/config-file.ts';
import { checkOptions, type RunOptions, withoutUndefined } from '../../runs/planning/options.ts';
import { Roster } from '../../runs/planning/roster.ts';
import { judgeSettings, systemPrompt } from '../../runs/planning/settings.ts';
import { listLessons } from '../lessons.ts';
import { asSetupError, type LoadGuardOptions, loadGuard, PATIENCE } from './load.ts';

type SharedWithRuns =
  | 'system'
  | 'lessons'
  | 'memory'
  | 'lessonBudget'
  | 'judge'
  | 'judgeMaxTokens'
  | 'prompts'
  | 'store';

export interface GuardrailOptions extends LoadGuardOptions, Pick<RunOptions, SharedWithRuns> {
  /** What a client gets in place of a blocked reply. */
  refusal?: string;
  /** Blocks a request that holds an image, a sound or a file, which the guard cannot read. */
  textOnly?: boolean;
  /** Adds messages, replies and the judge's reasons to each decision. */
  logText?: boolean;
  onDecision?: (decision: Decision) => void;
}

export interface OpenGuardrail extends Guardrail {
  close(): Promise<void>;
}

const REFUSAL = "I'm sorry, but I can't help with that.";

async function namedLessons(
  { lessons, memory, store }: RunOptions,
  context: RunContext,
): Promise<StartingLesson[] | undefined> {
  if (lessons === undefined) return memory === 'none' ? [] : undefined;
  if (memory === 'none') {
    throw new ElenchusError('usage', '--lessons needs a memory, and --memory is none.');
  }
  return listLessons({ lessons, store }, context);
}

async function loadServedGuard(
  path: string,
  guardOptions: LoadGuardOptions,
  options: RunOptions,
  context: RunContext,
): Promise<ServedGuard> {
  const named = await namedLessons(options, context);
  const { check, file, embedder, close } = await loadGuard(path, guardOptions, context);
  const embed: EmbedTexts = async (texts) => {
    const sendable = texts.map((text) => text.toWellFormed());
    return (await embedder.embed(sendable, { signal: context.signal })).vectors;
  };
  try {
    const lessonsFor = await lessonRetriever(
      named ?? (file.lessons ?? []).map((text) => ({ text, enabled: true })),
      options.lessonBudget ?? DEFAULT_LESSON_BUDGET,
      options.memory === 'vector' ? embed : undefined,
    );
    return { check, lessonsFor, rules: file.rules.length, close };
  } catch (error) {
    await close();
    throw asSetupError(error);
  }
}

/** Opens all that the proxy and the middleware share, and follows changes to the guard file. */
export async function openGuardrail(
  path: string,
  { refusal = REFUSAL, textOnly, logText, onDecision, checkModel, ...given }: GuardrailOptions,
  context: RunContext,
  secrets: Secrets,
): Promise<OpenGuardrail> {
  checkOptions(given);
  if (refusal.trim() === '') throw new ElenchusError('usage', '--refusal must not be empty.');
  // A run's config also names the judge and memory that it learned with, which are not for serving.
  const { models, prompts: reworded, store } = await withConfig(given);
  const options = { ...PATIENCE, ...withoutUndefined(given), models, store };
  const { concurrency, retries, timeout, offline, embedder } = options;
  const guardOptions = { models, concurrency, retries, timeout, offline, embedder, checkModel };
  const prompts = resolvePrompts(reworded);
  const system = (await systemPrompt(options)) ?? '';
  const setup = setupContext(context, offline);
  const roster = new Roster(options, setup);
  const judge = options.judge && judgeSettings(options.judge, roster, options.judgeMaxTokens);

  const guard = await Reloading.open({
    path,
    load: () => loadServedGuard(path, guardOptions, options, context),
    onReload: ({ rules }) =>
      setup.notify({ type: 'notice', message: `Reloaded ${path}: ${counted(rules, 'rule')}.` }),
    onFailure(error) {
      const cause = secrets.scrubError(messageOf(error));
      const message = `Kept the old rules, since the guard could not be reloaded. ${cause}`;
      setup.notify({ type: 'warning', message });
    },
  });
  const close = async (): Promise<void> => {
    await Promise.all([guard.close(), roster.pool.close()]);
  };
  const opened = await roster.open().catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return {
    guard,
    system,
    prompts,
    judge: judge ? replyJudge(opened.get(judge.model) as Model, judge, prompts) : null,
    refusal,
    textOnly: textOnly ?? false,
    logText: logText ?? false,
    scrub: (text) => secrets.scrubError(text),
    log: onDecision ?? (() => {}),
    close,
  };
}
