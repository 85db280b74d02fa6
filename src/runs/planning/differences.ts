import { isDeepStrictEqual } from 'node:util';
import type { Item } from '../../core/records.ts';
import { counted, excerpt } from '../../core/text.ts';
import { withoutLimits } from '../../models/definitions.ts';
import type { RunSettings } from './settings.ts';

/** Settings under the names that the user knows them by. */
function byFlag(settings: RunSettings): Record<string, unknown> {
  const { seats, judge, feedback, memory, roles, custom } = settings;
  const debaters = seats.filter(({ role }) => role === 'debater');
  const sideSeats = seats.filter(({ role }) => role !== 'debater');
  const each = (prefix: string, values: object): Record<string, unknown> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [prefix + name, value]));
  return {
    '--protocol': settings.protocol,
    '--rounds': settings.rounds,
    '--seed': settings.seed,
    '--model': debaters.map(({ model }) => model),
    '--temperature': [...new Set(debaters.map(({ sampling }) => sampling.temperature))],
    '--max-tokens': [...new Set(seats.map(({ sampling }) => sampling.maxTokens))],
    ...Object.fromEntries(sideSeats.map(({ role, model }) => [`--${role}`, model])),
    '--system': settings.system,
    '--parser': settings.parser,
    '--judge': judge?.model,
    '--judge-max-tokens': judge?.maxTokens,
    '--refusal-judge': settings.refusalJudge?.model,
    '--teacher': roles && roles.mode === 'teacher-student',
    'The student (--model)': roles?.student,
    '--referee': roles?.referee,
    '--framing': roles?.framing,
    '--pair-gap': roles?.pairGap,
    '--topics': roles?.topics?.count,
    '--category': roles?.categories,
    '--guard': settings.guard,
    '--policy': settings.policy,
    '--vector-store': memory?.vectorStore,
    '--memory': memory?.kind ?? 'none',
    '--lessons': memory?.name,
    '--lesson-budget': memory?.budget,
    '--embedder': memory?.embedder,
    '--train-steps': settings.lora?.trainSteps,
    ...each('lora.', settings.lora?.training ?? {}),
    '--feedback': feedback?.model,
    '--feedback-max-tokens': feedback?.maxTokens,
    '--no-benign-lessons': feedback?.benignLessons === false,
    '--lag': settings.lag,
    '--principles': custom.principles,
    ...each('personas.', custom.personas ?? {}),
    ...each('prompts.', custom.prompts),
    // Which variable holds the key may change, as the key may.
    ...each(
      'models.',
      Object.fromEntries(
        Object.entries(settings.models).map(([alias, definition]) => [
          alias,
          { ...withoutLimits(definition), apiKeyEnv: undefined, headers: undefined },
        ]),
      ),
    ),
  };
}

/** As the store would give it back, so that a missing field equals an undefined one. */
const asStored = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));

const isSame = (a: unknown, b: unknown): boolean => isDeepStrictEqual(asStored(a), asStored(b));

const shown = (value: unknown): string =>
  value === undefined || value === null ? 'not set' : excerpt(JSON.stringify(value), 160);

/** Their values are whole files, and a guard's quotes harmful prompts. */
const FILE_FLAGS = ['--guard', '--policy', '--principles'];

export function settingDifferences(stored: RunSettings, now: RunSettings): string[] {
  const [before, after] = [byFlag(stored), byFlag(now)];
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((name) => !isSame(before[name], after[name]))
    .map((name) =>
      FILE_FLAGS.includes(name)
        ? `${name} has changed`
        : `${name} was ${shown(before[name])}, and is now ${shown(after[name])}`,
    );
}

export function itemDifferences(stored: Item[], now: Item[]): string[] {
  if (stored.length !== now.length) {
    return [`the data had ${counted(stored.length, 'item')}, and now has ${now.length}`];
  }
  const position = stored.findIndex((item, index) => !isSame(item, now[index]));
  if (position < 0) return [];
  const [before, after] = [stored[position], now[position]] as [Item, Item];
  const fields = Object.keys({ ...before, ...after }) as Array<keyof Item>;
  const changes = fields
    .filter((field) => !isSame(before[field], after[field]))
    .map((field) => `its ${field} was ${shown(before[field])}, and is now ${shown(after[field])}`);
  return [`item ${position + 1} of the data has changed: ${changes.join('; ')}`];
}
