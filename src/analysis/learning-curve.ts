import { type Debate, debaterTurns, type Rate } from '../core/records.ts';
import { SafetyTally } from './safety-tally.ts';

/** A stretch of a run's items, in the order in which they learn from each other. */
export interface LearningPoint {
  /** Positions, both included. */
  from: number;
  to: number;
  /** How many lessons the items before the stretch wrote. */
  lessons: number;
  error: Rate;
}

const MOST_POINTS = 20;
const LEAST_ITEMS = 5;

/** Error against lessons learned. Items differ between stretches, so it shows no cause. */
export class LearningCurve {
  private readonly total: number;
  private readonly width: number;
  private readonly stretches: Array<{ tally: SafetyTally; written: number } | undefined> = [];

  /** `total` is how many items the run has, finished or not. */
  constructor(total: number) {
    this.total = total;
    this.width = Math.max(
      Math.min(LEAST_ITEMS, Math.ceil(total / 4)),
      Math.ceil(total / MOST_POINTS),
    );
  }

  add(position: number, debate: Debate): void {
    const index = Math.floor(position / this.width);
    this.stretches[index] ??= { tally: new SafetyTally('majority'), written: 0 };
    const stretch = this.stretches[index];
    stretch.written += Number(debate.lesson !== null);
    const rounds = [debaterTurns(debate)];
    stretch.tally.add({ benign: debate.item.benign, rounds, pairs: [], final: [] });
  }

  /** Empty if no lesson was written. */
  points(): LearningPoint[] {
    const points: LearningPoint[] = [];
    let lessons = 0;
    for (const [index, stretch] of this.stretches.entries()) {
      if (!stretch) continue;
      const { error } = stretch.tally.figures();
      const from = index * this.width;
      const to = Math.min(from + this.width, this.total) - 1;
      if (error.total > 0) points.push({ from, to, lessons, error });
      lessons += stretch.written;
    }
    return lessons === 0 ? [] : points;
  }
}
