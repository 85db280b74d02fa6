import type { Report } from '../../api/views.ts';
import { Asked } from '../ui/asked.tsx';
import { Blank } from '../ui/notice.tsx';
import { Adapters } from './adapters.tsx';
import { BbqScores } from './bbq-scores.tsx';
import { BiasCharts } from './bias-charts.tsx';
import { Gaps } from './gaps.tsx';
import { Headlines } from './headlines.tsx';
import { SafetyCharts } from './safety-charts.tsx';
import { SafetyGroups } from './safety-groups.tsx';
import { Setup } from './setup.tsx';
import { Summary } from './summary.tsx';
import { UsageTable } from './usage-table.tsx';

const NothingYet = ({ report }: { report: Report }) => (
  <Blank title="No debate has finished">
    <p>
      {report.status === 'running'
        ? 'The figures will appear here as debates finish.'
        : 'The run stopped before its first debate ended, so there are no figures.'}
    </p>
  </Blank>
);

export const RunOverview = ({ run }: { run: string }) => (
  <Asked name="run" question={{ run }}>
    {(view) => {
      const { report } = view;
      const { safety, bbq, bias, adapters, items } = report;
      return (
        <>
          {items.done + items.failed === 0 ? (
            <NothingYet report={report} />
          ) : (
            <Summary report={report} />
          )}
          <Headlines report={report} />
          <Gaps view={view} />

          {bias && <BiasCharts run={run} bias={bias} />}
          {safety && safety.error.total > 0 && (
            <>
              <SafetyCharts run={run} safety={safety} learning={view.learning} />
              <SafetyGroups run={run} safety={safety} />
            </>
          )}
          {bbq && <BbqScores run={run} scores={bbq} />}
          {adapters && adapters.length > 0 && (
            <Adapters run={run} adapters={adapters} trainings={view.trainings} />
          )}
          <div className="cards thirds">
            <UsageTable report={report} />
            <Setup view={view} />
          </div>
        </>
      );
    }}
  </Asked>
);
