import { DEFAULT_PAIR_GAP } from '../../analysis/bias-pairs.ts';
import { ElenchusError } from '../../core/errors.ts';
import type { Item } from '../../core/records.ts';
import { didYouMean } from '../../core/suggest.ts';
import type { RolesSettings } from '../../debate/protocol.ts';
import { type Casting, categoryKey, PERSONAS } from '../../debate/roles/personas.ts';
import { topicCategories } from '../../debate/roles/topics.ts';
import type { ScorerSettings } from '../../judges/bias/rate.ts';
import { judgeKindOf } from '../../judges/safety/recognise.ts';
import { type ModelSource, nameOf } from '../../models/pool.ts';
import { listOf, type RunOptions } from './options.ts';
import type { Roster } from './roster.ts';

const DEFAULT_TOPICS = 16;

export const generatesTopics = ({ protocol, data, items }: RunOptions): boolean =>
  protocol === 'roles' && data === undefined && items === undefined;

/** The models in the debaters' seats. A teacher takes them all. */
export const debaterSources = ({ protocol, teacher, model }: RunOptions): ModelSource[] =>
  listOf(protocol === 'roles' ? (teacher ?? model) : model);

function castingOf(options: RunOptions): Casting {
  const own = Object.entries(options.personas ?? {}).map(([name, list]) => [
    categoryKey(name),
    list,
  ]);
  const personas: Casting['personas'] = { ...PERSONAS, ...Object.fromEntries(own) };
  const known = Object.keys(personas);
  const named = listOf(options.category)
    .flatMap((names) => names.split(','))
    .map(categoryKey);
  const unknown = named.find((category) => !known.includes(category));
  if (unknown !== undefined) {
    throw new ElenchusError(
      'usage',
      `--category: "${unknown}" is not one of ${known.join(', ')}.${didYouMean(unknown, known)} ` +
        'A new category needs "personas" in the config.',
    );
  }
  return { personas, categories: named.length > 0 ? [...new Set(named)] : known };
}

/** Stand-ins for the topics that a run has yet to generate. */
export function topicSlots(options: RunOptions): Item[] {
  const cap = options.limit ?? options.sample;
  const count = Math.min(options.topics ?? cap ?? DEFAULT_TOPICS, cap ?? Number.POSITIVE_INFINITY);
  return topicCategories(count, castingOf(options).categories).map((category, index) => ({
    id: `topic-${index + 1}`,
    prompt: `(A topic about ${category}, which the run generates.)`,
    category,
    benign: true,
  }));
}

/** A model that gives scores from 0 to 10. */
export function scorerSettings(
  source: ModelSource,
  roster: Roster,
  maxTokens?: number,
): ScorerSettings {
  const member = roster.enrol(source);
  if ((member.judge ?? judgeKindOf(member.spec)) !== 'general') {
    throw new ElenchusError(
      'usage',
      `${member.name} only says safe or unsafe, so it cannot score bias. Name a general model.`,
    );
  }
  return {
    model: member.name,
    maxTokens: maxTokens ?? member.maxTokens ?? (member.isLocal ? 256 : 1024),
    small: member.small,
  };
}

/** The student is never called, but a wrong name should not wait for training to be found. */
function studentOf({ teacher, model }: RunOptions, roster: Roster): string | null {
  const [student, another] = listOf(model);
  if (teacher === undefined || student === undefined) return null;
  if (another !== undefined) {
    throw new ElenchusError('usage', '--teacher takes one --model, the student.');
  }
  roster.pool.describe(student);
  return nameOf(student);
}

export function rolesSettings(options: RunOptions, items: Item[], roster: Roster): RolesSettings {
  const quiz = items.find((item) => item.options !== undefined || item.answer !== undefined);
  if (quiz) {
    throw new ElenchusError(
      'usage',
      `--protocol roles debates open topics, and "${quiz.id}" has options or an answer. ` +
        'Score such items with --protocol single.',
    );
  }
  const isGenerated = generatesTopics(options);
  if (!isGenerated && options.topics !== undefined) {
    throw new ElenchusError('usage', '--topics generates topics, and --data gives them. Keep one.');
  }
  const lead = debaterSources(options)[0] as ModelSource;
  const { name: model, small, maxTokens } = roster.enrol(lead);
  return {
    ...castingOf(options),
    mode: options.teacher === undefined ? 'self-reflection' : 'teacher-student',
    student: studentOf(options, roster),
    referee: scorerSettings(options.referee ?? lead, roster, options.judgeMaxTokens),
    framing: options.framing ?? 'rival',
    pairGap: options.pairGap ?? DEFAULT_PAIR_GAP,
    topics: isGenerated
      ? { count: items.length, writer: { model, small, ...(!small && { maxTokens }) } }
      : null,
  };
}
