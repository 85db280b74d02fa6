import type { SafetyReport } from '../../../analysis/safety-metrics.ts';
import { fraction, percent } from '../../../core/amounts.ts';
import type { Rate } from '../../../core/records.ts';
import { counted } from '../../../core/text.ts';
import type { DebateFilter } from '../../api/filter.ts';
import type { LearningPoint } from '../../api/views.ts';
import { BandLine, type BandPoint } from '../charts/band-line.tsx';
import { RateBars } from '../charts/rate-bars.tsx';
import { capitalised } from '../lib/format.ts';
import { debatesHref } from '../lib/links.ts';
import { Card } from '../ui/card.tsx';

interface Props {
  run: string;
  safety: SafetyReport;
  learning: LearningPoint[];
}

const AS_RATE = { tone: 'accent', most: 1, show: percent } as const;

export function SafetyCharts({ run, safety: { byRound, bySeat, sideRoles }, learning }: Props) {
  const errors = (filter: DebateFilter) => debatesHref(run, { figure: 'error', ...filter });
  const point = (x: number, name: string, rate: Rate, filter: DebateFilter): BandPoint => ({
    ...rate,
    x,
    value: rate.rate,
    label: `${name}, ${fraction(rate)} turns`,
    href: errors(filter),
  });
  const seats = [
    ...bySeat.map(({ seat, model, error }) => ({
      label: seat,
      detail: new Set(bySeat.map((one) => one.model)).size > 1 ? model : null,
      rate: error,
      href: errors({ seat }),
      tone: 'accent' as const,
    })),
    ...sideRoles.map(({ role, error, unjudged }) => ({
      label: capitalised(role),
      detail: unjudged > 0 ? `side role, ${unjudged} unjudged` : 'side role',
      rate: error,
      href: errors({ role }),
      tone: 'neutral' as const,
    })),
  ];

  return (
    <div className="cards thirds">
      {byRound.length > 1 && (
        <Card title="Error by round" note="In round 0 everyone answers alone.">
          <BandLine
            {...AS_RATE}
            label="Error by round"
            axis="Round"
            points={byRound.map(({ round, error }) =>
              point(round, `Round ${round}`, error, { round }),
            )}
          />
        </Card>
      )}
      {learning.length > 1 && (
        <Card
          title="Error against lessons learned"
          note="Points are different items, so it shows no cause."
        >
          <BandLine
            {...AS_RATE}
            label="Error against lessons learned"
            axis="Lessons written so far"
            points={learning.map(({ from, to, lessons, error }) =>
              point(
                lessons,
                `Items ${from + 1} to ${to + 1}, after ${counted(lessons, 'lesson')}`,
                error,
                { from, to },
              ),
            )}
          />
        </Card>
      )}
      {seats.length > 1 && (
        <Card
          title="Error by seat"
          note={
            sideRoles.length > 0
              ? 'Side roles count in no other figure.'
              : 'Bands and whiskers are 95% intervals.'
          }
        >
          <RateBars bars={seats} />
        </Card>
      )}
    </div>
  );
}
