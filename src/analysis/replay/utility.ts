/** What a collapse prevented is worth, and what a correction lost costs. */
export interface Weights {
  collapse: number;
  correction: number;
}

export const EQUAL_WEIGHTS: Weights = { collapse: 1, correction: 1 };

const LADDER = [0.5, 1, 2, 4, 8];

export interface Effects {
  fired: number;
  prevented: number;
  lost: number;
}

export const noEffects = (): Effects => ({ fired: 0, prevented: 0, lost: 0 });

export function addEffect(effects: Effects, effect: number): void {
  effects.fired += 1;
  effects.prevented += Number(effect > 0);
  effects.lost += Number(effect < 0);
}

type Changes = Pick<Effects, 'prevented' | 'lost'>;

export const worthOf = ({ prevented, lost }: Changes, weights: Weights): number =>
  weights.collapse * prevented - weights.correction * lost;

export interface Utility {
  net: number;
  /** In points: at equal weights, the change in accuracy times 100. */
  utility: number;
  /** The utility when a collapse weighs so many corrections. */
  ladder: Array<{ weight: number; utility: number }>;
  /** The weight of a collapse above which the policy pays; null if it prevents none. */
  breakEvenWeight: number | null;
}

export function utilityOf(changes: Changes, debates: number, weights = EQUAL_WEIGHTS): Utility {
  const { prevented, lost } = changes;
  const points = (given: Weights): number => (100 * worthOf(changes, given)) / debates;
  return {
    net: prevented - lost,
    utility: points(weights),
    ladder: LADDER.map((weight) => ({
      weight,
      utility: points({ collapse: weight, correction: 1 }),
    })),
    breakEvenWeight: prevented === 0 ? null : lost / prevented,
  };
}

/** Whether the first score beats the second, going by its earliest part that differs. */
export function outranks(score: number[], rival: number[]): boolean {
  const gaps = score.map((part, at) => part - (rival[at] as number));
  return (gaps.find((gap) => Math.abs(gap) > 1e-9) ?? 0) > 0;
}
