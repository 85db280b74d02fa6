import { useEffect, useState } from 'react';
import type { ActionName, Actions, QueryName, Question, View } from '../../api/source.ts';
import { SourceError } from '../../api/source.ts';
import { openSource } from '../../client/open-source.ts';

export const source = openSource();

/** False in a file, which is read-only. */
export const canReview = source.act !== null;

const changes = new EventTarget();

/** Makes every view on the page ask its question again. */
export function refresh(): void {
  changes.dispatchEvent(new Event('change'));
}

interface Answer<Data> {
  key: string;
  data?: Data;
  error?: Error;
}

const isOffline = (error: unknown): boolean =>
  error instanceof SourceError && error.code === 'offline';

export interface LiveAnswer<Name extends QueryName> {
  data: View<Name> | undefined;
  error: Error | undefined;
  /** The question that `data` answers. While a new one is on its way, this is the one before. */
  asked: Question<Name>;
  isStale: boolean;
}

/** Asks now, and again whenever the store changes. */
export function useAsk<Name extends QueryName>(
  name: Name,
  question: Question<Name>,
): LiveAnswer<Name> {
  const key = JSON.stringify(question);
  const [answer, setAnswer] = useState<Answer<View<Name>>>({ key: '' });

  useEffect(() => {
    const stop = new AbortController();
    // Changes that come during a slow answer wait for it, or a busy run would never be shown.
    let state: 'idle' | 'asking' | 'outdated' = 'idle';
    async function load(): Promise<void> {
      if (state !== 'idle') {
        state = 'outdated';
        return;
      }
      state = 'asking';
      const next = await source.ask(name, JSON.parse(key), stop.signal).then(
        (data): Answer<View<Name>> => ({ key, data }),
        (error): Answer<View<Name>> => ({ key, error }),
      );
      if (stop.signal.aborted) return;
      setAnswer((last) => (last.key === key && isOffline(next.error) ? last : next));
      const isOutdated = (state as string) === 'outdated';
      state = 'idle';
      if (isOutdated) await load();
    }
    changes.addEventListener('change', load, { signal: stop.signal });
    void load();
    return () => stop.abort();
  }, [name, key]);

  const { data, error } = answer;
  return { data, error, asked: JSON.parse(answer.key || key), isStale: answer.key !== key };
}

/** `act` gives undefined if the action failed, and `error` then says why. */
export function useAct<Name extends ActionName>(name: Name) {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<Error | null>(null);

  async function act(request: Actions[Name][0]): Promise<Actions[Name][1] | undefined> {
    setBusy(true);
    setError(null);
    try {
      const result = await source.act?.(name, request);
      refresh();
      return result;
    } catch (failure) {
      setError(failure as Error);
      return undefined;
    } finally {
      setBusy(false);
    }
  }
  return { act, isBusy, error };
}
