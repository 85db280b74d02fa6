import { entryOf } from '../../core/collections.ts';

let earlier: Map<string, Promise<unknown>> | null = null;

/**
 * From now on each config file is read once. A command does this, so that all of its steps see the
 * same options even if the file is a pipe, or is edited meanwhile. A library's caller may live long.
 */
export function keepWhatIsRead(): void {
  earlier ??= new Map();
}

export function readOnce<T>(path: string, read: () => Promise<T>): Promise<T> {
  return earlier ? (entryOf(earlier, path, read) as Promise<T>) : read();
}
