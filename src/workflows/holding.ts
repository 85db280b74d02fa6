import type { Locks } from '../store/backend.ts';

/** Does work under a lock. It throws a conflict if another process holds it. */
export async function holding<T>(locks: Locks, name: string, work: () => Promise<T>): Promise<T> {
  const release = await locks.acquire(name);
  return work().finally(release);
}
