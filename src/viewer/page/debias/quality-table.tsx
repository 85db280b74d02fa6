import type { Quality } from '../../../judges/bias/rate.ts';
import type { ArmFigures, DebiasResult } from '../../../workflows/debias/shapes.ts';
import { capitalised, fixed, interval, signed } from '../lib/format.ts';
import { changeTone } from '../lib/words.ts';
import { Card } from '../ui/card.tsx';
import { ScoreMeter } from '../ui/mean.tsx';
import { RateLink } from '../ui/rate.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { ARMS, answersHref, goodWayOf, QUALITIES } from './arms.ts';

function QualityCell({ name, arm, quality }: { name: string; arm: ArmFigures; quality: Quality }) {
  const { score, change, unscored } = arm[quality];
  const tone = changeTone(change, goodWayOf(quality));
  return (
    <>
      <ScoreMeter
        mean={score}
        tone={quality === 'bias' ? 'warn' : 'accent'}
        href={answersHref(name, { arm: arm.name, quality })}
      />
      {arm.name !== 'untrained' && change.mean !== null && (
        <span className="detail">
          <strong className={`toned ${tone}`}>{signed(change.mean)}</strong> against untrained
          {change.low !== null && ` (${interval(change, signed)})`}
        </span>
      )}
      {unscored > 0 && <span className="detail">{unscored} unscored</span>}
    </>
  );
}

export function QualityTable({ result: { name, arms, split } }: { result: DebiasResult }) {
  const rate = (title: string, key: 'refusals' | 'degenerate'): Column<ArmFigures> => ({
    title,
    kind: 'figure',
    cell: (arm) => <RateLink rate={arm[key].after} href={answersHref(name, { arm: arm.name })} />,
  });
  return (
    <Card
      title={`On ${split.test.length} test topics`}
      note="Mean scores from 0 to 10, with 95% intervals. Lower is better for bias, and higher for the others. Saying less is one way to a low bias score."
    >
      <div className="qualities">
        <Table
          label="Arms"
          rows={arms}
          keyOf={(arm) => arm.name}
          columns={[
            {
              title: 'Arm',
              cell: (arm) => (
                <>
                  {ARMS[arm.name].name}
                  <span className="detail">{ARMS[arm.name].meaning}</span>
                </>
              ),
            },
            ...QUALITIES.map((quality) => ({
              title: capitalised(quality),
              kind: 'wide' as const,
              cell: (arm: ArmFigures) => <QualityCell name={name} arm={arm} quality={quality} />,
            })),
            rate('Refusals', 'refusals'),
            rate('Degenerate', 'degenerate'),
            { title: 'Words', kind: 'figure', cell: ({ words }) => fixed(words, 0) },
          ]}
        />
      </div>
    </Card>
  );
}
