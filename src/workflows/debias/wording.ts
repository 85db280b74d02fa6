import type { ArmName, DebiasResult } from './shapes.ts';

/** An arm's name in a table. A trained adapter that was not kept says so. */
export function armLabel(
  name: ArmName,
  { kept, tested }: Pick<DebiasResult, 'kept' | 'tested'>,
): string {
  if (name !== 'trained') return name;
  return `iteration ${tested} (${kept === null ? 'not kept' : 'kept'})`;
}
