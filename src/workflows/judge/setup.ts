import { ElenchusError } from '../../core/errors.ts';
import { type Prompts, resolvePrompts } from '../../core/prompts.ts';
import type { JudgeSettings } from '../../judges/safety/judge-kind.ts';
import type { ModelSource } from '../../models/pool.ts';
import { type RunContext, setupContext, storeLocation } from '../../runs/context.ts';
import { identityOf, type JudgeIdentity, modelBehind } from '../../runs/judge-records.ts';
import { withConfig } from '../../runs/planning/config-file.ts';
import type { LIMIT_OPTIONS } from '../../runs/planning/option-table.ts';
import { checkOptions, type RunOptions } from '../../runs/planning/options.ts';
import { checkPrices } from '../../runs/planning/plan.ts';
import { type Limits, limitsOf, Roster } from '../../runs/planning/roster.ts';
import { judgeSettings } from '../../runs/planning/settings.ts';
import { withDefaultModel } from '../default-model.ts';

/** From a config file, only these keys are used. */
export type JudgeOptions = Pick<
  RunOptions,
  | 'judge'
  | 'judgeMaxTokens'
  | 'config'
  | 'models'
  | 'prompts'
  | 'seed'
  | 'store'
  | keyof typeof LIMIT_OPTIONS
>;

/** A judge whose options have been checked. Nothing is loaded until its roster is opened. */
export interface JudgeSetup {
  store: string;
  roster: Roster;
  limits: Limits;
  seed: number;
  prompts: Prompts;
  judge: JudgeSettings;
  identity: JudgeIdentity;
  refusalJudge: { model: string; maxTokens: number; identity: string } | null;
}

/** Gives work a judge, and closes the judge afterwards. */
export async function withJudge<T>(
  { refusalJudge, ...given }: JudgeOptions & { refusalJudge?: ModelSource | undefined },
  context: RunContext,
  work: (setup: JudgeSetup) => Promise<T>,
): Promise<T> {
  checkOptions(given);
  const options = await withConfig(given);
  const { models: aliases = {} } = options;
  if (options.judge === undefined) {
    throw new ElenchusError('usage', 'Name the judge, as in --judge ollama:llama-guard3.');
  }
  const surroundings = setupContext(context, options.offline);
  const named = (source: ModelSource) => withDefaultModel(source, options, surroundings);
  const roster = new Roster(options, surroundings);
  const judge = judgeSettings(await named(options.judge), roster, options.judgeMaxTokens);
  const second = refusalJudge === undefined ? null : roster.enrol(await named(refusalJudge));
  const prompts = resolvePrompts(options.prompts);
  const limits = limitsOf(options);
  checkPrices(roster.all(), limits);
  if (second?.small) {
    const message = `The refusal judge, ${second.name}, is a small model, and may do worse than the built-in rules.`;
    surroundings.notify({ type: 'warning', message });
  }

  return work({
    store: storeLocation(options, context),
    roster,
    limits,
    seed: options.seed ?? 0,
    prompts,
    judge,
    identity: identityOf(judge, prompts, aliases),
    refusalJudge: second && {
      model: second.name,
      maxTokens: options.judgeMaxTokens ?? second.maxTokens ?? 1024,
      identity: modelBehind(second.name, aliases),
    },
  }).finally(() => roster.pool.close());
}
