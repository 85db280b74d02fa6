import { distance } from 'fastest-levenshtein';
import { ElenchusError } from './errors.ts';

/** A sentence that offers the known name nearest to a mistyped one, or '' if none is near. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const allowed = Math.max(1, Math.floor(typed.length / 3));
  const [nearest] = [...known]
    .map((name) => ({ name, edits: distance(typed.toLowerCase(), name.toLowerCase()) }))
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
