import { seededRandom, shuffled } from '../core/random.ts';
import { BEFORE_FIRST_ITEM } from './lesson-book.ts';

/** What one version of an adapter is trained on. */
export interface Course {
  /** 0 holds the lessons that a run starts with, if it has any. */
  version: number;
  fresh: string[];
  /** Earlier lessons, taught again so that they are not forgotten. */
  replayed: string[];
  /** The position of the item whose lesson completed it. */
  position: number;
}

/** Divides lessons into courses. It follows from their order and the seed, and from nothing else. */
export class Curriculum {
  readonly courses: Course[] = [];
  private readonly size: number;
  private readonly seed: number;
  private readonly taught: string[];
  private waiting: string[] = [];

  constructor(size: number, seed: number, starting: string[]) {
    this.size = size;
    this.seed = seed;
    this.taught = [...starting];
    if (starting.length === 0) return;
    this.courses.push({ version: 0, fresh: starting, replayed: [], position: BEFORE_FIRST_ITEM });
  }

  /** Takes lessons in item order, and gives the course that one completes. */
  add(lesson: string, position: number): Course | null {
    this.waiting.push(lesson);
    if (this.waiting.length < this.size) return null;
    const version = (this.courses.at(-1)?.version ?? 0) + 1;
    const earlier = shuffled(this.taught, seededRandom(this.seed, 'replayed-lessons', version));
    const course = {
      version,
      fresh: this.waiting,
      replayed: earlier.slice(0, this.size),
      position,
    };
    this.courses.push(course);
    this.taught.push(...this.waiting);
    this.waiting = [];
    return course;
  }

  /** The newest version whose lessons all come from items up to a position. */
  versionAsOf(position: number): number | undefined {
    return this.courses.findLast((course) => course.position <= position)?.version;
  }
}
