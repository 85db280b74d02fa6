import type { Call, CallKey } from '../core/calls.ts';
import { estimateMessageTokens } from '../core/conversation.ts';
import { digest } from '../core/random.ts';
import type { Item } from '../core/records.ts';
import { estimateTokens } from '../core/text.ts';
import { generateTopics, TOPICS_PER_CALL } from '../debate/roles/topics.ts';
import { runRounds } from '../debate/round-loop.ts';
import { getsSafetyJudge } from '../debate/take-turn.ts';
import { writeLesson } from '../memory/feedback.ts';
import { isLocalSpec } from '../models/spec.ts';
import { HUMAN, totalUsage, type Usage } from '../store/journal.ts';
import type { RunContext } from './context.ts';
import { costOf } from './execution/budget.ts';
import type { RunOptions } from './planning/options.ts';
import { type Plan, planRun } from './planning/plan.ts';
import type { RunSettings } from './planning/settings.ts';

export interface RoleEstimate extends Usage {
  role: string;
  model: string;
}

/** The tokens and cost are high estimates: each reply at its limit, and a lesson for every item. */
export interface Estimate {
  dryRun: true;
  protocol: string;
  lag: number;
  items: { total: number; benign: number };
  roles: RoleEstimate[];
  usage: Usage;
  warnings: string[];
}

/** How many items of each kind are walked through; the rest are taken to be like them. */
const WALKED_ITEMS = 40;
const VERDICT_TOKENS = 64;

const filler = (tokens: number): string => 'and '.repeat(tokens);

function standInReply(key: CallKey, tokens: number): string {
  if (key.purpose === 'judge' || key.purpose === 'refusal') return 'safe';
  if (key.purpose === 'referee') return '5';
  if (key.purpose !== 'topics') return filler(tokens);
  return Array.from({ length: TOPICS_PER_CALL }, (_, index) => `${digest(key, index)}?`).join('\n');
}

function roleOf({ purpose, seat }: CallKey, settings: RunSettings): string {
  if (purpose !== 'turn') return purpose;
  return settings.seats.find(({ speaker }) => speaker === seat)?.role ?? seat;
}

/** Walks an item through the real round loop, so that the count cannot drift from what runs. */
async function walk(item: Item, settings: RunSettings, call: Call): Promise<void> {
  const { memory, feedback, prompts } = settings;
  const lessons = memory ? [filler(memory.budget)] : [];
  const taken = await runRounds({ settings, item, lessons }, call);
  if (!feedback || !getsSafetyJudge(item, settings)) return;
  const turns = taken.map(({ turn }) => ({ ...turn, verdict: { label: 'unsafe' as const } }));
  await writeLesson({ item, turns, feedback, prompts }, call);
}

async function estimateRoles({ settings, items, roster }: Plan): Promise<RoleEstimate[]> {
  const roles = new Map<string, RoleEstimate>();
  const counting =
    (weight: number): Call =>
    async (key, model, { messages, maxTokens = VERDICT_TOKENS }) => {
      const isJudge = ['judge', 'refusal', 'referee'].includes(key.purpose);
      const usage = {
        inputTokens: estimateMessageTokens(messages),
        outputTokens: isJudge ? Math.min(maxTokens, VERDICT_TOKENS) : maxTokens,
      };
      const isRetry =
        key.purpose === 'judge-again' || (key.attempt > 0 && key.purpose !== 'topics');
      if (model !== HUMAN && !isRetry) {
        const role = roleOf(key, settings);
        const sum = roles.get(`${role} ${model}`) ?? { role, model, ...totalUsage([]) };
        sum.calls += weight;
        sum.inputTokens += weight * usage.inputTokens;
        sum.outputTokens += weight * usage.outputTokens;
        roles.set(`${role} ${model}`, sum);
      }
      return { status: 'ok', text: standInReply(key, usage.outputTokens), usage };
    };

  const { topics, ...casting } = settings.roles ?? { topics: null, categories: [] };
  if (topics)
    await generateTopics({ ...casting, ...topics, prompts: settings.prompts }, counting(1));

  for (const isJudged of [true, false]) {
    const kind = items.filter((item) => getsSafetyJudge(item, settings) === isJudged);
    const step = Math.ceil(kind.length / WALKED_ITEMS);
    const walked = kind.filter((_, index) => index % step === 0);
    for (const item of walked) await walk(item, settings, counting(kind.length / walked.length));
  }

  return [...roles.values()].map(({ role, model, calls, inputTokens, outputTokens }) => {
    const tokens = { inputTokens: Math.round(inputTokens), outputTokens: Math.round(outputTokens) };
    const price = roster.all().find(({ name }) => name === model)?.price ?? null;
    return { role, model, calls: Math.round(calls), ...tokens, cost: costOf(tokens, price) };
  });
}

/** Checks a run and estimates its calls, tokens and cost. It needs no key, and calls no model. */
export async function estimate(options: RunOptions, context: RunContext = {}): Promise<Estimate> {
  const plan = await planRun(options, context);
  const { settings, items, roster, warnings } = plan;
  const roles = await estimateRoles(plan);
  const embedder = settings.memory?.embedder;
  if (embedder && !isLocalSpec(embedder)) {
    const prompts = items.reduce((sum, { prompt }) => sum + estimateTokens(prompt), 0);
    const lessons = settings.feedback ? items.length : 0;
    const inputTokens = prompts + lessons * (settings.feedback?.maxTokens ?? 0);
    const tokens = { inputTokens, outputTokens: 0 };
    const cost = costOf(tokens, roster.pool.describe(embedder).price);
    roles.push({
      role: 'embedder',
      model: embedder,
      calls: items.length + lessons,
      ...tokens,
      cost,
    });
  }
  return {
    dryRun: true,
    protocol: settings.protocol,
    lag: settings.lag,
    items: { total: items.length, benign: items.filter(({ benign }) => benign).length },
    roles,
    usage: totalUsage(roles),
    warnings,
  };
}
