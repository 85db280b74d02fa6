import { distance } from 'fastest-levenshtein';
import { ElenchusError } from './errors.ts';

const lettersOf = (word: string): string => [...word].sort().join('');

/** Two letters that have changed places are one slip. */
function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && lettersOf(a) === lettersOf(b) ? 1 : edits;
}

/** A sentence that offers the known name nearest to a mistyped one, or '' if none is near. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const allowed = Math.max(1, Math.floor(typed.length / 3));
  const [nearest] = [...known]
    .map((name) => ({ name, edits: editsBetween(typed.toLowerCase(), name.toLowerCase()) }))
    .filter(({ edits }) => edits <= allowed)
    .sort((a, b) => a.edits - b.edits);
  return nearest ? ` Did you mean "${nearest.name}"?` : '';
}

/** The value of a flag that takes one of a few names. */
export function oneOf<Name extends string>(
  flag: string,
  value: string,
  known: readonly Name[],
): Name {
  if (known.includes(value as Name)) return value as Name;
  throw new ElenchusError(
    'usage',
    `${flag}: "${value}" is not one of ${known.join(', ')}.${didYouMean(value, known)}`,
  );
}
