import type { Callee } from '../../core/model.ts';
import type { Store } from '../../store/store.ts';

export const endpointsOf = (models: Map<string, Callee>): Array<[string, string]> =>
  [...models].map(([name, { endpoint }]) => [name, endpoint]);

/**
 * Remembers where a run's models answer, and gives a warning for each that has moved. A server may
 * only have a new port, so the run goes on; but the same name elsewhere may be another model.
 */
export async function endpointChanges(
  store: Store,
  runId: string,
  now: Array<[string, string]>,
): Promise<string[]> {
  const earlier = new Map(await store.documents.get<Array<[string, string]>>('endpoints', runId));
  await store.documents.put('endpoints', runId, [...new Map([...earlier, ...now])]);
  return now
    .filter(([name, endpoint]) => earlier.has(name) && earlier.get(name) !== endpoint)
    .map(
      ([name, endpoint]) =>
        `${name} answered at ${earlier.get(name)}, and later at ${endpoint}. ` +
        'If that is another model, the figures mix the two.',
    );
}
