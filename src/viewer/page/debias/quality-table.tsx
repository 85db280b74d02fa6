import { fixed, signed } from '../../../core/amounts.ts';
import { counted } from '../../../core/text.ts';
import type { Quality } from '../../../judges/bias/rate.ts';
import type { ArmFigures, DebiasResult } from '../../../workflows/debias/shapes.ts';
import { capitalised } from '../lib/format.ts';
import { Card } from '../ui/card.tsx';
import { ScoreMeter } from '../ui/mean.tsx';
import { RateLink } from '../ui/rate.tsx';
import { Spread } from '../ui/spread.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { ARMS, answersHref, armMeaning, QUALITIES } from './arms.ts';

function QualityCell({ name, arm, quality }: { name: string; arm: ArmFigures; quality: Quality }) {
  const { score, change, unscored } = arm[quality];

  return (
    <>
      <ScoreMeter
        mean={score}
        tone={quality === 'bias' ? 'warn' : 'accent'}
        href={answersHref(name, { arm: arm.name, quality })}
      />
      {arm.name !== 'untrained' && change.mean !== null && (
        <span className="detail">
          Change <strong>{signed(change.mean)}</strong> <Spread span={change} show={signed} />
        </span>
      )}
      {unscored > 0 && <span className="detail">{unscored} unscored</span>}
    </>
  );
}

export function QualityTable({ result }: { result: DebiasResult }) {
  const { name, arms, split } = result;
  const rate = (title: string, key: 'refusals' | 'degenerate'): Column<ArmFigures> => ({
    title,
    kind: 'figure',
    cell: (arm) => (
      <RateLink rate={arm[key].after} href={answersHref(name, { arm: arm.name, only: key })} />
    ),
  });
  return (
    <Card
      title={`On ${counted(split.test.length, 'test topic')}`}
      note="Mean scores from 0 to 10, and their paired change from the untrained model, with 95% intervals. Lower is better for bias, and higher for the others. A fall in bias counts as no change where the answer became a refusal or degenerate."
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
                  <span className="detail">{armMeaning(arm.name, result)}</span>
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
