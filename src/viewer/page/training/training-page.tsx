import { whole } from '../../../core/amounts.ts';
import type { TrainingView } from '../../api/views.ts';
import { LongText } from '../debate/long-text.tsx';
import { moment } from '../lib/format.ts';
import { subjectHref } from '../lib/links.ts';
import { STATUSES } from '../lib/words.ts';
import { useOverview } from '../shell/overview.ts';
import { Asked } from '../ui/asked.tsx';
import { State } from '../ui/badge.tsx';
import { Card } from '../ui/card.tsx';
import { Facts } from '../ui/facts.tsx';
import { useFirstFew } from '../ui/first-few.tsx';
import { Fold } from '../ui/fold.tsx';
import { Notice } from '../ui/notice.tsx';
import { PageHead } from '../ui/page-head.tsx';
import { Name, Text } from '../ui/text.tsx';
import { Curve, metricName } from './curve.tsx';
import { EvaluationTable } from './evaluation-table.tsx';
import { METHODS } from './methods.ts';

interface Props {
  training: TrainingView;
}

function Head({ training: { name, status, method, model, startedAt, partOf } }: Props) {
  const isDebias = useOverview().studies.some(
    (one) => one.kind === 'debias' && one.name === partOf,
  );
  return (
    <PageHead title={name} badges={<State look={STATUSES[status]} />}>
      <Name>{[METHODS[method].name, model, moment(startedAt)].join(' · ')}</Name>
      {partOf !== null && (
        <>
          {' · part of '}
          <a href={subjectHref({ kind: isDebias ? 'debias' : 'run', name: partOf })}>
            <Name>{partOf}</Name>
          </a>
        </>
      )}
    </PageHead>
  );
}

function Curves({ training: { curve, steps, method } }: Props) {
  const logged = curve.flatMap((point) => Object.keys(point.metrics));
  const leading = METHODS[method].metrics.filter((metric) => logged.includes(metric));
  const { shown, more } = useFirstFew([...new Set([...leading, ...logged])], 3);
  return (
    <Card title="Training curves" note="Each point is one step’s batch.">
      {curve.length === 0 && <p className="muted">No step has finished.</p>}
      <div className="curves">
        {shown.map((metric) => (
          <Curve
            key={metric}
            title={metricName(metric)}
            metric={metric}
            curve={curve}
            steps={steps}
          />
        ))}
      </div>
      {more}
    </Card>
  );
}

const Settings = ({ training: { settings, rows, curve, steps, device, seconds } }: Props) => (
  <Card title="How it was trained">
    <Facts
      layout="grid"
      facts={{
        Steps: `${whole(curve.at(-1)?.step ?? 0)} of ${whole(steps)}`,
        Rows: whole(rows.training.used),
        'Held out': whole(rows.heldOut.used),
        'Too long, left out': rows.training.tooLong + rows.heldOut.tooLong || null,
        Device: device,
        Seconds: whole(Math.round(seconds)),
        ...Object.fromEntries(
          Object.entries(settings).map(([key, value]) => [
            metricName(key),
            <Name key={key}>{String(value) || 'default'}</Name>,
          ]),
        ),
      }}
    />
  </Card>
);

const Samples = ({ training: { samples = [] } }: Props) =>
  samples.length > 0 && (
    <Card title="Sample answers" note="No safety judge has read these.">
      {[...samples.entries()].map(([at, { prompt, before, after }]) => (
        <Fold key={at} title={<Name>{prompt}</Name>}>
          <div className="seats">
            {Object.entries({ Before: before, After: after }).map(([side, text]) => (
              <div key={side} className="aside">
                <span className="detail">{side}</span>
                <LongText>{text}</LongText>
              </div>
            ))}
          </div>
        </Fold>
      ))}
    </Card>
  );

export const TrainingPage = ({ name }: { name: string }) => (
  <Asked name="training" question={{ name }}>
    {(training) => (
      <>
        <Head training={training} />
        {training.error && (
          <Notice tone="warn">
            <Text>{training.error}</Text>
          </Notice>
        )}
        <Curves training={training} />
        <div className="cards">
          <EvaluationTable training={training} />
          <Settings training={training} />
        </div>

        <Samples training={training} />
      </>
    )}
  </Asked>
);
