import { createParser } from 'eventsource-parser';
import { isRecord } from '../../core/collections.ts';
import { parseJson } from '../../models/wire/json.ts';
import { type Completion, indexOf, isCompletion } from './completion.ts';
import { badUpstream } from './proxy-error.ts';

export type StreamEvent =
  | { type: 'chunk'; chunk: Completion; data: string }
  | { type: 'error' | 'other'; data: string }
  | { type: 'comment' };

export const END_OF_STREAM = 'data: [DONE]\n\n';

export const eventText = (data: string): string => `data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;

export const wholeStream = (chunks: Completion[]): string =>
  chunks.map((chunk) => eventText(JSON.stringify(chunk))).join('') + END_OF_STREAM;

/** Each event's data, and null for each comment. */
async function* dataOf(body: AsyncIterable<Uint8Array>): AsyncGenerator<string | null> {
  const ready: Array<string | null> = [];
  const parser = createParser({
    onEvent: ({ data }) => ready.push(data),
    onComment: () => ready.push(null),
  });
  const decoder = new TextDecoder();
  for await (const bytes of body) {
    parser.feed(decoder.decode(bytes, { stream: true }));
    yield* ready.splice(0);
  }
  // Some servers leave out the blank line after their last event.
  parser.feed('\n\n');
  yield* ready.filter((data) => data?.trim() === '[DONE]' || parseJson(data ?? '') !== undefined);
}

/** The upstream's events up to its end mark or its error. Throws if the stream stops short. */
export async function* readEvents(body: AsyncIterable<Uint8Array>): AsyncGenerator<StreamEvent> {
  const isFinished = new Map<number, boolean>();
  for await (const data of dataOf(body)) {
    if (data?.trim() === '[DONE]') return;
    if (data === null) {
      yield { type: 'comment' };
      continue;
    }
    const value = parseJson(data);
    if (isRecord(value) && (value.error || value.object === 'error')) {
      return yield { type: 'error', data };
    }
    // A chunk that holds only the counts may come with no list of choices.
    const chunk =
      isRecord(value) && value.usage ? { ...value, choices: value.choices ?? [] } : value;
    if (!isCompletion(chunk)) {
      yield { type: 'other', data };
      continue;
    }
    for (const [position, choice] of chunk.choices.entries()) {
      const index = indexOf(choice, position);
      isFinished.set(index, isFinished.get(index) || Boolean(choice.finish_reason));
    }
    yield { type: 'chunk', chunk, data };
  }
  if (isFinished.size === 0 || [...isFinished.values()].includes(false)) {
    throw badUpstream('ended its stream before the reply was complete');
  }
}

/** A response body that pulls from the source only as fast as the client reads. */
export function bodyOf(pieces: AsyncGenerator<string>): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(encoder.encode(value));
    },
    cancel: () => void pieces.return(undefined),
  });
}
