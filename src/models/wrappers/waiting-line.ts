/** A call's place in a line. It keeps the place if it has to wait again. */
export interface Place {
  priority: number;
  arrival: number;
}

export const goesBefore = (a: Place, b: Place): boolean =>
  a.priority === b.priority ? a.arrival < b.arrival : a.priority > b.priority;

export interface Waiter extends Place {
  hasLeft: boolean;
}

/** A binary heap. One who leaves is only marked, and is dropped on reaching the front. */
export class WaitingLine<Entry extends Waiter> {
  readonly #heap: Entry[] = [];

  get first(): Entry | undefined {
    while (this.#heap[0]?.hasLeft) this.#dropFirst();
    return this.#heap[0];
  }

  add(entry: Entry): void {
    const heap = this.#heap;
    let index = heap.length;
    while (index > 0) {
      const above = (index - 1) >> 1;
      if (!goesBefore(entry, heap[above] as Entry)) break;
      heap[index] = heap[above] as Entry;
      index = above;
    }
    heap[index] = entry;
  }

  #dropFirst(): void {
    const heap = this.#heap;
    const last = heap.pop() as Entry;
    if (heap.length === 0) return;
    let index = 0;
    for (let below = 1; below < heap.length; below = 2 * index + 1) {
      const right = heap[below + 1];
      if (right && goesBefore(right, heap[below] as Entry)) below++;
      if (!goesBefore(heap[below] as Entry, last)) break;
      heap[index] = heap[below] as Entry;
      index = below;
    }
    heap[index] = last;
  }
}
