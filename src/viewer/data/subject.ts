import { ElenchusError } from '../../core/errors.ts';
import { didYouMean } from '../../core/suggest.ts';
import type { Store } from '../../store/store.ts';
import { TRAINING_KIND } from '../../training/types.ts';
import type { Subject } from '../api/views.ts';
import { studies } from './studies.ts';

/** What a name on the command line means. Where two share it, `harden:NAME` says which. */
export async function subjectNamed(store: Store, given: string): Promise<Subject> {
  const all: Subject[] = [
    ...(await store.runs.names()).map((name): Subject => ({ kind: 'run', name })),
    ...(await studies(store)).map(({ kind, name }) => ({ kind, name })),
    ...(await store.documents.list(TRAINING_KIND)).map(
      ({ name }): Subject => ({ kind: 'training', name }),
    ),
  ];
  const found = all.find(({ kind, name }) => name === given || `${kind}:${name}` === given);
  if (found) return found;
  const names = all.map(({ name }) => name);
  const hint =
    all.length === 0
      ? ' The store is empty: check --store.'
      : didYouMean(given, names) || ' "elenchus runs" lists the runs.';
  throw new ElenchusError(
    'usage',
    `There is no run, harden, debias or training named "${given}".${hint}`,
  );
}

/** The page's address for a subject. */
export const routeOf = ({ kind, name }: Subject): string =>
  `#/${kind === 'run' ? 'runs' : kind}/${encodeURIComponent(name)}`;
