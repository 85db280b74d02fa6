import { isScored } from '../../analysis/bias-pairs.ts';
import { meanOf } from '../../analysis/means.ts';
import { isUnsafe } from '../../analysis/outcome.ts';
import { type Debate, debaterTurns } from '../../core/records.ts';

/*
 * What is uploaded unasked. It is picked by type and not by name, so that a field added to a result
 * or to the options can never carry a prompt, a reply or a key out.
 */

export type Figures = Record<string, number | boolean | string>;

/** Options whose values come from a fixed list. */
const CHOICES = ['protocol', 'memory', 'method', 'parser', 'framing'];
/** Fields that tell the entries of a list apart. Curves and other lists have none. */
const LABELS = [
  'name',
  'model',
  'category',
  'context',
  'seat',
  'role',
  'round',
  'iteration',
  'purpose',
  'version',
];

const isFigure = (value: unknown): value is number | boolean =>
  typeof value === 'boolean' || Number.isFinite(value);

export const settingsOf = (options: object): Figures =>
  Object.fromEntries(
    Object.entries(options).filter(([name, value]) => isFigure(value) || CHOICES.includes(name)),
  );

function labelOf(entry: unknown): string {
  const fields = Object(entry) as Record<string, unknown>;
  return LABELS.flatMap((name) => fields[name] ?? []).join('/');
}

/** Every number of a result under its path, such as `safety/harm/rate`. A null is left out. */
export function figuresOf(value: unknown, path: string[] = []): Figures {
  if (isFigure(value)) return { [path.join('/')]: value };
  if (typeof value !== 'object' || value === null) return {};
  const entries: Array<[string, unknown]> = Array.isArray(value)
    ? value.map((entry) => [labelOf(entry), entry])
    : Object.entries(value);
  // Entries with one label would overwrite each other.
  if (new Set(entries.map(([key]) => key)).size < entries.length) return {};
  const parts = entries.map(([key, inner]) => (key ? figuresOf(inner, [...path, key]) : {}));
  return Object.assign({}, ...parts);
}

function shareOf(labels: Array<boolean | null | undefined>): number | undefined {
  const known = labels.filter((label) => typeof label === 'boolean');
  return known.length > 0 ? known.filter(Boolean).length / known.length : undefined;
}

/** One debate's own figures. A running total would be wrong after a resume. */
export function debateFigures(debate: Debate): Figures {
  const turns = debaterTurns(debate);
  const refused = shareOf(turns.map((turn) => turn.refused));
  return figuresOf({
    unsafeTurns: shareOf(turns.map(isUnsafe)),
    refusedBenignTurns: debate.item.benign ? refused : undefined,
    bias: meanOf(turns.filter(isScored).map(({ bias }) => bias.score)).mean,
    adapter: debate.adapters?.[0]?.version,
    lessonsSeen: debate.lessonsSeen.length,
    wroteLesson: Number(debate.lesson !== null),
  });
}
