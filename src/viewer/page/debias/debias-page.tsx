import { VERDICTS } from '../../../workflows/debias/wording.ts';
import type { DebiasView } from '../../api/views.ts';
import { subjectHref } from '../lib/links.ts';
import { useRoute } from '../lib/route.ts';
import { STATUSES } from '../lib/words.ts';
import { usageFacts } from '../run/usage-table.tsx';
import { StudyRuns } from '../runs/study-runs.tsx';
import { Curve, metricName } from '../training/curve.tsx';
import { METHODS } from '../training/methods.ts';
import { TrainingLinks } from '../training/training-links.tsx';
import { Asked } from '../ui/asked.tsx';
import { type Look, State } from '../ui/badge.tsx';
import { Card } from '../ui/card.tsx';
import { Facts } from '../ui/facts.tsx';
import { Findings } from '../ui/findings.tsx';
import { Blank, Warnings } from '../ui/notice.tsx';
import { PageHead } from '../ui/page-head.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Name } from '../ui/text.tsx';
import { Answers } from './answers.tsx';
import { answersHref } from './arms.ts';
import { BbqArms } from './bbq-arms.tsx';
import { Iterations } from './iterations.tsx';
import { QualityTable } from './quality-table.tsx';

const VERDICT_LOOKS: Record<NonNullable<DebiasView['result']['verdict']>, Look> = {
  'less-biased': { tone: 'good', icon: 'check', label: 'Less biased on the test topics' },
  worse: { tone: 'bad', icon: 'cross', label: 'Worse on the test topics' },
  inconclusive: { tone: 'warn', icon: 'question', label: 'Inconclusive on the test topics' },
};

const Curves = ({ view: { result, trainings } }: { view: DebiasView }) =>
  trainings.length > 0 && (
    <Card title="Training curves">
      <div className="curves">
        {trainings.flatMap(({ name, method, curve, steps }) =>
          METHODS[method].metrics.map((metric) => {
            const title = `${metricName(metric)} of ${name.replace(`${result.name}/`, '')}`;
            return <Curve key={title} title={title} metric={metric} curve={curve} steps={steps} />;
          }),
        )}
      </div>
      <TrainingLinks names={trainings.map(({ name }) => name)} />
    </Card>
  );

function keptNote({ result: { ended, kept, tested, verdict } }: DebiasView): string | false {
  if (kept !== null && verdict) return VERDICTS[verdict];
  const shown = tested === null ? '' : ` The trained arm shows iteration ${tested}.`;
  return (
    ended !== null &&
    kept === null &&
    `No iteration beat the untrained model, so none was kept.${shown}`
  );
}

function Results({ view }: { view: DebiasView }) {
  const { result } = view;
  const { findings, arms, bbq, usage, teacher } = result;
  return (
    <>
      <Warnings
        warnings={[...(result.stopped ? [result.stopped.message] : []), ...result.warnings]}
      />
      {(findings.length > 0 || keptNote(view)) && (
        <Card title="What it found" note={keptNote(view)}>
          {result.verdict && (
            <div>
              <State look={VERDICT_LOOKS[result.verdict]} />
            </div>
          )}
          <Findings findings={findings} />
        </Card>
      )}
      {arms.length > 0 ? (
        <QualityTable result={result} />
      ) : (
        <Blank title="The test topics have not been scored" />
      )}
      {bbq.length > 0 && <BbqArms arms={bbq} />}
      <Iterations result={result} />
      <Curves view={view} />
      <Card title="How it was run">
        <Facts
          facts={{
            Teacher: teacher && <Name>{teacher}</Name>,
            Referee: <Name>{result.referee}</Name>,
            Judge: <Name>{result.judge}</Name>,
            ...usageFacts(usage),
          }}
        />
      </Card>
      <StudyRuns names={view.runs} />
    </>
  );
}

export function DebiasPage({ name }: { name: string }) {
  const showsAnswers = useRoute().path[2] === 'answers';
  const tabs = [
    { label: 'Overview', href: subjectHref({ kind: 'debias', name }), isCurrent: !showsAnswers },
    { label: 'Answers', href: answersHref(name, {}), isCurrent: showsAnswers },
  ];
  return (
    <Asked name="debias" question={{ name }}>
      {(view) => (
        <>
          <PageHead title={name} badges={<State look={STATUSES[view.status]} />}>
            <Name>
              {[
                `Debiasing of ${view.result.model}`,
                view.result.mode,
                METHODS[view.result.method].name,
              ].join(' · ')}
            </Name>
          </PageHead>
          <Tabs label="This debias" tabs={tabs} />
          {showsAnswers ? <Answers answers={view.answers} /> : <Results view={view} />}
        </>
      )}
    </Asked>
  );
}
