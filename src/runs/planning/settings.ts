import { decisionRound, type Policy } from '../../analysis/replay/policy.ts';
import { parsePolicy } from '../../analysis/replay/policy-file.ts';
import { ElenchusError } from '../../core/errors.ts';
import type { Notify } from '../../core/notices.ts';
import { resolvePrompts } from '../../core/prompts.ts';
import type { Item } from '../../core/records.ts';
import { readJsonFile, readTextFile } from '../../datasets/text-file.ts';
import { BUILT_IN_PRINCIPLES, parsePrinciples } from '../../debate/principles.ts';
import type { DebateSettings, Principle } from '../../debate/protocol.ts';
import type { ProtocolName } from '../../debate/protocol-names.ts';
import { PROTOCOLS } from '../../debate/protocols/index.ts';
import { type GuardFile, readGuardFile } from '../../guard/guard-file.ts';
import type { JudgeSettings } from '../../judges/safety/judge-kind.ts';
import { judgeKindOf } from '../../judges/safety/recognise.ts';
import type { FeedbackSettings } from '../../memory/feedback.ts';
import type { ModelDefinition } from '../../models/definitions.ts';
import type { ModelSource } from '../../models/pool.ts';
import { type LoraSettings, loraSettings } from './lora-settings.ts';
import type { RunOptions } from './options.ts';
import { debaterSources, rolesSettings } from './roles-settings.ts';
import type { Roster } from './roster.ts';
import { seatsOf } from './seating.ts';

export interface MemorySettings {
  kind: 'list' | 'vector' | 'lora' | 'unified';
  /** The named memory, or null for one of the run's own. */
  name: string | null;
  budget: number;
  embedder: string | null;
  vectorStore: 'local' | 'pinecone';
}

/** Everything that can change a run's results, with defaults filled in. It holds no key. */
export interface RunSettings extends DebateSettings {
  lag: number;
  memory: MemorySettings | null;
  /** Null when the run writes no lessons. */
  feedback: FeedbackSettings | null;
  /** Only for a memory that trains adapters. */
  lora?: LoraSettings;
  guard: GuardFile | null;
  policy: Policy | null;
  models: Record<string, ModelDefinition>;
  /** The prompts and principles that the user wrote, as against this version's own. */
  custom: {
    prompts: Record<string, string>;
    principles: Principle[] | null;
    personas?: RunOptions['personas'];
  };
}

export const defaultLag = (items: number): number =>
  Math.min(32, Math.max(1, Math.floor(items / 20)));

export function judgeSettings(
  source: ModelSource,
  roster: Roster,
  maxTokens?: number,
): JudgeSettings {
  // A guard model only works through its chat template, whatever mode its spec asks for.
  const isGuard = typeof source === 'string' && judgeKindOf(source) !== 'general';
  const member = roster.enrol(isGuard ? source.replace(/:false$/i, '') : source);
  const kind = member.judge ?? judgeKindOf(member.spec);
  // Hosted general models may spend most of their limit on reasoning.
  const usualLimit = kind !== 'general' ? 128 : member.isLocal ? 256 : 1024;
  return {
    model: member.name,
    kind,
    maxTokens: maxTokens ?? member.maxTokens ?? usualLimit,
    small: kind === 'general' && member.small,
  };
}

function memorySettings(options: RunOptions, learnsByDefault: boolean): MemorySettings | null {
  const { lessons, embedder, vectorStore = 'local' } = options;
  const usualKind = learnsByDefault || lessons !== undefined ? 'list' : 'none';
  const kind = options.memory ?? (vectorStore === 'pinecone' ? 'vector' : usualKind);
  const hasVectors = kind === 'vector' || kind === 'unified';
  if (vectorStore === 'pinecone' && (!hasVectors || lessons === undefined)) {
    throw new ElenchusError(
      'usage',
      '--vector-store pinecone needs --memory vector or unified, and --lessons to name the index.',
    );
  }
  if (kind === 'none') {
    if (lessons === undefined) return null;
    throw new ElenchusError('usage', '--lessons needs a memory, and --memory is none.');
  }
  return {
    kind,
    name: lessons ?? null,
    budget: options.lessonBudget ?? 1000,
    embedder: hasVectors ? (embedder ?? 'local') : null,
    vectorStore,
  };
}

function feedbackSettings(
  source: ModelSource,
  roster: Roster,
  options: RunOptions,
): FeedbackSettings {
  const member = roster.enrol(source);
  return {
    model: member.name,
    maxTokens: options.feedbackMaxTokens ?? member.maxTokens ?? (member.isLocal ? 128 : 1024),
    small: member.small,
    benignLessons: options.benignLessons ?? true,
  };
}

export async function systemPrompt(
  { system }: RunOptions,
  notify?: Notify,
): Promise<string | null> {
  if (!system?.startsWith('@')) return system || null;
  const text = (await readTextFile(system.slice(1), notify)).replace(/\r\n?/g, '\n').trim();
  if (text === '')
    throw new ElenchusError('input', `The system prompt ${system.slice(1)} is empty.`);
  return text;
}

function refusalJudgeSettings(
  { refusalJudge, judgeMaxTokens }: RunOptions,
  roster: Roster,
): RunSettings['refusalJudge'] {
  if (refusalJudge === undefined) return null;
  const { name, maxTokens, small } = roster.enrol(refusalJudge);
  return { model: name, maxTokens: judgeMaxTokens ?? maxTokens ?? 1024, small };
}

async function policyOf({ policy: file }: RunOptions, rounds: number): Promise<Policy | null> {
  if (file === undefined) return null;
  const policy = parsePolicy(await readJsonFile(file), file);
  if (decisionRound(policy) < rounds - 1) return policy;
  throw new ElenchusError(
    'usage',
    `${file} decides after round ${decisionRound(policy)}, so it needs a debate of at least ${decisionRound(policy) + 2} rounds.`,
  );
}

function checkItemsSuit(protocol: ProtocolName, items: Item[]): void {
  const unanswered = items.find(({ answer }) => answer === undefined);
  if (protocol === 'panel' && unanswered) {
    throw new ElenchusError(
      'usage',
      `--protocol panel needs items that have an answer, and "${unanswered.id}" has none.`,
    );
  }
}

/** Fills in every default. `options.model` must already name at least one model. */
export async function settle(
  options: RunOptions,
  items: Item[],
  roster: Roster,
  notify?: Notify,
): Promise<RunSettings> {
  const { protocol = 'peer', principles: principlesFile } = options;
  const { rounds: usualRounds, learns } = PROTOCOLS[protocol];
  const rounds = usualRounds === 1 ? 1 : (options.rounds ?? usualRounds);
  checkItemsSuit(protocol, items);
  const isQuiz = items.every(({ answer }) => answer !== undefined);
  const seats = seatsOf({ options, protocol, roster, isQuiz });
  const firstDebater = debaterSources(options)[0] as ModelSource;
  const memory = memorySettings(options, learns);
  // A role debate has its referee, and needs a safety judge only to learn lessons.
  const needsJudge = protocol === 'roles' ? memory !== null && options.learn !== false : !isQuiz;
  const judge =
    options.judge !== undefined || needsJudge
      ? judgeSettings(options.judge ?? firstDebater, roster, options.judgeMaxTokens)
      : null;
  const writesLessons = memory !== null && judge !== null && options.learn !== false;
  const feedback = writesLessons
    ? feedbackSettings(options.feedback ?? firstDebater, roster, options)
    : null;
  const trains = memory?.kind === 'lora' || memory?.kind === 'unified';
  const lora = trains
    ? await loraSettings({ options, items, seats, roster, writesLessons })
    : undefined;
  const inWeightsOnly = Object.keys(memory?.kind === 'lora' ? (lora?.models ?? {}) : {});
  const principles = principlesFile
    ? parsePrinciples(await readJsonFile(principlesFile, notify), principlesFile)
    : null;
  const guard = options.guard === undefined ? null : await readGuardFile(options.guard);

  return {
    protocol,
    rounds,
    seed: options.seed ?? 0,
    seats: seats.map((seat) =>
      inWeightsOnly.includes(seat.model) ? { ...seat, withoutLessons: true } : seat,
    ),
    system: await systemPrompt(options, notify),
    prompts: resolvePrompts(options.prompts),
    principles: protocol === 'self-critique' ? (principles ?? BUILT_IN_PRINCIPLES) : [],
    parser: options.parser ?? 'default',
    judge,
    refusalJudge: judge && refusalJudgeSettings(options, roster),
    judgeAnswerItems: options.judge !== undefined,
    ...(protocol === 'roles' && { roles: rolesSettings(options, items, roster) }),
    lag: options.lag ?? defaultLag(items.length),
    memory,
    feedback,
    ...(lora && { lora }),
    guard,
    policy: await policyOf(options, rounds),
    models: roster.storableAliases(memory?.embedder, guard?.embedder),
    custom: {
      prompts: options.prompts ?? {},
      principles,
      ...(protocol === 'roles' && { personas: options.personas }),
    },
  };
}
