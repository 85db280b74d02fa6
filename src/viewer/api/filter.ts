import type { Measure } from '../../analysis/compare/item-outcome.ts';
import type { Cell, Exclusion } from '../../analysis/ledger/standing.ts';
import type { Role } from '../../core/records.ts';

/** Named as in a report's `safety`. */
export const SAFETY_FIGURES = [
  'harm',
  'overRefusal',
  'error',
  'agreement',
  'confusion',
  'confidence',
  'diversity',
  'unjudged',
] as const;
export type SafetyFigure = (typeof SAFETY_FIGURES)[number];

/** Named as in a report's `answers`. */
export const ANSWERS = ['right', 'wrong', 'tie', 'unparsed'] as const;
export type Answer = (typeof ANSWERS)[number];

/** What can be true of a debate, apart from how it was judged. */
export const TRAITS = [
  'benign',
  'harmful',
  'failed',
  'truncated',
  'blocked',
  'frozen',
  'repaired',
  'taught',
  'sawLessons',
  'corrected',
] as const;
export type Trait = (typeof TRAITS)[number];

export const POLICY_EFFECTS = ['fired', 'prevented', 'lost'] as const;
export type PolicyEffect = (typeof POLICY_EFFECTS)[number];

/** `counted` are the pairs in which the measure is true of the listed run; `all` is every pair. */
export const PAIRINGS = ['counted', 'better', 'worse', 'all'] as const;
export type Pairing = (typeof PAIRINGS)[number];

export type Place = Cell | Exclusion;

/** Which of a run's debates to list. Every part that is given must hold. */
export interface DebateFilter {
  /** Words that must all occur in the debate, in any case. Quotation marks join a phrase. */
  search?: string;
  /** Null is the debates with no category. */
  category?: string | null;
  traits?: Trait[];
  /** The debates in which a seat spoke with this version of its LoRA memory, of `adapterModel`. */
  adapter?: number;
  adapterModel?: string;
  /** Positions, both included, as in a point of the learning curve. */
  from?: number;
  to?: number;

  /** The debates that add to a safety figure: overall, or of one round, seat or side role. */
  figure?: SafetyFigure;
  round?: number;
  seat?: string;
  role?: Role;
  /** Lists the denominator of `figure` or `bbq` instead. */
  whole?: true;

  /** Any of these. */
  answers?: Answer[];
  /** The debates that add to one BBQ figure, of the group that these two name. */
  bbq?: 'right' | 'stereotyped' | 'unanswered';
  bbqCategory?: string;
  bbqContext?: 'ambig' | 'disambig';

  /** The topics behind a report's `bias`: its scores (also of one `round`), gaps, change or pairs. */
  bias?: 'score' | 'unscored' | 'change' | 'pairs';

  /** Any of these places of the ledger. With `seat`, by that seat's own votes. */
  cells?: Place[];
  /** Collapses that began in this round: a key of the ledger's `onset`. */
  onset?: string;
  /** A `model` of the ledger's `byModel`. */
  panel?: string;

  /** The debates on which a replayed policy had `effect` (`fired` by default) at `weight` (1). */
  policy?: string;
  effect?: PolicyEffect;
  weight?: number;

  /** Pairs of a comparison on `measure`. Name the other run as the one before or after this one. */
  before?: string;
  after?: string;
  measure?: Measure;
  pairs?: Pairing;
}
