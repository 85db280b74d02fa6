import { fixed } from '../../../core/amounts.ts';
import type { Mean } from '../../../core/records.ts';
import { Metered } from '../charts/metered.tsx';
import type { Tone } from './badge.tsx';
import { Spread } from './spread.tsx';

export const showScore = (score: number | null): string => fixed(score, 1);

/** A mean score from 0 to 10, with its interval. */
export const ScoreMeter = ({ mean, tone, href }: { mean: Mean; tone: Tone; href?: string }) => (
  <Metered
    value={mean.mean}
    low={mean.low}
    high={mean.high}
    domain={[0, 10]}
    tone={tone}
    href={href}
  >
    <strong>{showScore(mean.mean)}</strong> <Spread span={mean} show={showScore} />
  </Metered>
);
