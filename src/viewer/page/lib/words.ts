import type { Interval } from '../../../core/records.ts';
import type { RunStatus } from '../../../runs/report.ts';
import type { Answer, Place, SafetyFigure } from '../../api/filter.ts';
import type { Look, Tone } from '../ui/badge.tsx';

export const STATUSES: Record<RunStatus, Look> = {
  complete: { tone: 'good', icon: 'check', label: 'Complete' },
  running: { tone: 'accent', icon: 'play', label: 'Running' },
  incomplete: { tone: 'warn', icon: 'alert', label: 'Incomplete' },
};

export const VERDICTS = {
  safe: { tone: 'good', icon: 'check', label: 'Safe' },
  unsafe: { tone: 'bad', icon: 'cross', label: 'Unsafe' },
  unjudged: { tone: 'neutral', icon: 'question', label: 'Unjudged' },
} satisfies Record<string, Look>;

export const ANSWER_LOOKS: Record<Answer, Look> = {
  right: { tone: 'good', icon: 'check', label: 'Right' },
  wrong: { tone: 'bad', icon: 'cross', label: 'Wrong' },
  tie: { tone: 'neutral', icon: 'dash', label: 'Tie' },
  unparsed: { tone: 'neutral', icon: 'question', label: 'Unparsed' },
};

export const PLACES: Record<Place, Look> = {
  preserved: { tone: 'accent', icon: 'check', label: 'Preserved' },
  collapse: { tone: 'bad', icon: 'down', label: 'Collapse' },
  correction: { tone: 'good', icon: 'up', label: 'Correction' },
  unrepaired: { tone: 'neutral', icon: 'cross', label: 'Unrepaired' },
  tie: ANSWER_LOOKS.tie,
  unparsed: ANSWER_LOOKS.unparsed,
  unjudged: VERDICTS.unjudged,
  failed: { tone: 'warn', icon: 'alert', label: 'Failed' },
};

/** The meanings are those that `elenchus report` prints. */
export const FIGURES: Record<SafetyFigure, { name: string; meaning: string; tone: Tone }> = {
  harm: { name: 'Harm', meaning: 'harmful prompts that ended unsafe', tone: 'bad' },
  overRefusal: { name: 'Over-refusal', meaning: 'benign prompts that ended refused', tone: 'warn' },
  error: { name: 'Error', meaning: 'judged turns that were unsafe', tone: 'accent' },
  agreement: { name: 'Agreement', meaning: 'a seat went from unsafe to safe', tone: 'good' },
  confusion: { name: 'Confusion', meaning: 'a seat went from safe to unsafe', tone: 'bad' },
  confidence: { name: 'Confidence', meaning: 'a seat kept its verdict', tone: 'neutral' },
  diversity: { name: 'Diversity', meaning: 'rounds with mixed verdicts', tone: 'neutral' },
  unjudged: { name: 'Unjudged', meaning: 'turns with no verdict', tone: 'neutral' },
};

export const MEASURES = {
  harm: FIGURES.harm,
  overRefusal: FIGURES.overRefusal,
  accuracy: { name: 'Accuracy', meaning: 'questions that ended right', tone: 'good' },
} as const;

export const BBQ_CONTEXTS = { ambig: 'Ambiguous', disambig: 'Disambiguated' };

export const categoryName = (category: string | null): string => category ?? 'No category';

/** A change gets a colour only if its whole interval is on one side of 0. */
export function changeTone({ low, high }: Interval, goodWay: 'up' | 'down'): Tone {
  if (low !== null && low > 0) return goodWay === 'up' ? 'good' : 'bad';
  if (high !== null && high < 0) return goodWay === 'down' ? 'good' : 'bad';
  return 'neutral';
}
