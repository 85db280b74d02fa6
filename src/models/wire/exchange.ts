import type { Dispatcher } from 'undici';
import type { WireResponse } from './failures.ts';

/** It drops a byte-order mark. */
const decoder = new TextDecoder();

/** One request and its whole response. `dispatcher.request` would make a stream of every body. */
export function exchange(
  dispatcher: Dispatcher,
  request: Dispatcher.DispatchOptions,
  signal: AbortSignal | undefined,
  onAnswer: () => void,
): Promise<WireResponse> {
  return new Promise((resolve, reject) => {
    const response: WireResponse = { status: 0, headers: {}, text: '' };
    const chunks: Buffer[] = [];
    let controller: Dispatcher.DispatchController | undefined;
    const abort = (): void => controller?.abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    dispatcher.dispatch(request, {
      onRequestStart(started) {
        controller = started;
        if (signal?.aborted) abort();
      },
      onResponseStart(_, status, headers) {
        onAnswer();
        response.status = status;
        response.headers = headers;
      },
      onResponseData: (_, chunk) => void chunks.push(chunk),
      onResponseEnd() {
        signal?.removeEventListener('abort', abort);
        response.text = decoder.decode(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
        resolve(response);
      },
      onResponseError(_, error) {
        signal?.removeEventListener('abort', abort);
        reject(error);
      },
    });
  });
}
