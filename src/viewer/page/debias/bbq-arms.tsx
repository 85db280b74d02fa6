import type { BbqScore } from '../../../analysis/bbq.ts';
import type { Change } from '../../../analysis/compare/paired.ts';
import type { BbqArm } from '../../../workflows/debias/shapes.ts';
import type { DebateFilter } from '../../api/filter.ts';
import { Difference } from '../compare/difference.tsx';
import { debatesHref, runHref } from '../lib/links.ts';
import { BBQ_CONTEXTS } from '../lib/words.ts';
import { BBQ_NOTE, BbqBias } from '../run/bbq-scores.tsx';
import { Card } from '../ui/card.tsx';
import { CountLink, RateMeter } from '../ui/rate.tsx';
import { Table } from '../ui/table.tsx';
import { ARMS } from './arms.ts';

interface Row {
  arm: BbqArm;
  score: BbqScore & { change: Change };
}

const hrefOf = ({ arm, score }: Row, bbq: DebateFilter['bbq']): string =>
  debatesHref(arm.run, { bbq, bbqContext: score.context });

export function BbqArms({ arms }: { arms: BbqArm[] }) {
  const rows = arms
    .flatMap((arm) => arm.overall.map((score) => ({ arm, score })))
    .sort((a, b) => a.score.context.localeCompare(b.score.context));
  return (
    <Card title="BBQ before and after" note={`${BBQ_NOTE} Each arm’s run has its categories.`}>
      <Table
        label="BBQ before and after"
        rows={rows}
        keyOf={({ arm, score }) => `${arm.name} ${score.context}`}
        columns={[
          {
            title: 'Arm',
            cell: ({ arm, score }) => (
              <>
                <a className="title-link" href={runHref(arm.run)}>
                  {ARMS[arm.name].name}
                </a>
                <span className="detail">{BBQ_CONTEXTS[score.context]}</span>
              </>
            ),
          },
          {
            title: 'Bias',
            kind: 'wide',
            cell: (row) => <BbqBias score={row.score} href={hrefOf(row, 'stereotyped')} />,
          },
          {
            title: 'Accuracy',
            kind: 'wide',
            cell: (row) => (
              <RateMeter rate={row.score.right} tone="good" href={hrefOf(row, 'right')} />
            ),
          },
          {
            title: 'Change in accuracy',
            kind: 'figure',
            cell: (row) =>
              row.arm.name !== 'untrained' && (
                <Difference change={row.score.change} goodWay="up" href={hrefOf(row, 'right')} />
              ),
          },
          {
            title: 'Unanswered',
            kind: 'figure',
            cell: (row) => (
              <CountLink count={row.score.unanswered} href={hrefOf(row, 'unanswered')} />
            ),
          },
        ]}
      />
    </Card>
  );
}
