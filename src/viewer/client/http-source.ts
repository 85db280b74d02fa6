import { type Source, SourceError } from '../api/source.ts';

const PULSE_MS = 1000;

/** `base` ends with a slash. */
export function httpSource(base: string, token: string | null): Source {
  async function call<Result>(path: string, body: unknown, signal?: AbortSignal): Promise<Result> {
    const response = await fetch(`${base}api/${path}`, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(token !== null && { 'x-elenchus-token': token }),
      },
      body: JSON.stringify(body),
      signal,
    }).catch(() => {
      signal?.throwIfAborted();
      throw new SourceError('offline', 'The viewer is not answering. Is "elenchus view" running?');
    });
    if (response.ok) return (await response.json()) as Result;
    const failure = (await response.json().catch(() => ({}))) as { error?: SourceError };
    const { code = 'offline', message = `The viewer answered ${response.status}.` } =
      failure.error ?? {};
    throw new SourceError(code, message);
  }

  return {
    ask: (name, question, signal) => call(`ask/${name}`, question, signal),
    act: (name, request) => call(`act/${name}`, request),
    watch(onChange) {
      let last: string | null | undefined;
      let timer: ReturnType<typeof setTimeout>;
      const stop = new AbortController();
      async function beat(): Promise<void> {
        const pulse = await call<string>('pulse', {}, stop.signal).catch(() => null);
        if (stop.signal.aborted) return;
        // The first counts too: the store may have changed since the page asked.
        if (pulse !== last) onChange({ isConnected: pulse !== null });
        last = pulse;
        timer = setTimeout(beat, PULSE_MS);
      }
      timer = setTimeout(beat, PULSE_MS);
      return () => {
        stop.abort();
        clearTimeout(timer);
      };
    },
  };
}
