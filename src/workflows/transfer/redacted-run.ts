import { ElenchusError } from '../../core/errors.ts';
import { hasWords, isRedacted } from '../../core/redaction.ts';
import type { StoredRun } from '../../runs/stored-run.ts';
import type { Store } from '../../store/store.ts';

export const REDACTED_WARNING = 'The texts were redacted, so lengths mean nothing.';

/** Refuses the import of a redacted export. `use` finishes "it has no replies …". */
export async function checkNotRedacted(store: Store, run: StoredRun, use: string): Promise<void> {
  let wasRedacted = false;
  for await (const { turns } of store.debates.all(run.id)) {
    if (turns.some(hasWords)) return;
    wasRedacted ||= turns.some(isRedacted);
  }
  if (!wasRedacted) return;
  throw new ElenchusError(
    'usage',
    `The run "${run.name}" was imported from a redacted export, so it has no replies ${use}.`,
  );
}
