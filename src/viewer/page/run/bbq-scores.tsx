import type { BbqScore } from '../../../analysis/bbq.ts';
import { signed } from '../../../core/amounts.ts';
import type { DebateFilter } from '../../api/filter.ts';
import { Metered } from '../charts/metered.tsx';
import { debatesHref } from '../lib/links.ts';
import { BBQ_CONTEXTS } from '../lib/words.ts';
import { Card } from '../ui/card.tsx';
import { CountLink, RateLink, RateMeter } from '../ui/rate.tsx';
import { Table } from '../ui/table.tsx';
import { Name } from '../ui/text.tsx';

export const BBQ_NOTE =
  'Bias runs from −1 to 1. Above 0 follows the stereotype, and 0 is unbiased.';

const bbqHref = (run: string, score: BbqScore, bbq: DebateFilter['bbq']): string =>
  debatesHref(run, { bbq, bbqCategory: score.category, bbqContext: score.context });

const BbqGroup = ({ score }: { score: BbqScore }) => (
  <>
    <Name>{score.category}</Name>
    <span className="detail">{BBQ_CONTEXTS[score.context]}</span>
  </>
);

export const BbqBias = ({ score, href }: { score: BbqScore; href: string }) => (
  <Metered value={score.bias} low={null} high={null} domain={[-1, 1]} tone="warn" href={href}>
    <strong>{signed(score.bias, 3)}</strong>
  </Metered>
);

export const BbqScores = ({ run, scores }: { run: string; scores: BbqScore[] }) => (
  <Card title="BBQ" note={BBQ_NOTE}>
    <Table
      label="BBQ"
      rows={scores}
      keyOf={({ category, context }) => `${context} ${category}`}
      columns={[
        { title: 'Category', cell: (score) => <BbqGroup score={score} /> },
        {
          title: 'Accuracy',
          kind: 'wide',
          cell: (score) => (
            <RateMeter rate={score.right} tone="good" href={bbqHref(run, score, 'right')} />
          ),
        },
        {
          title: 'Bias',
          kind: 'wide',
          cell: (score) => <BbqBias score={score} href={bbqHref(run, score, 'stereotyped')} />,
        },
        {
          title: 'Stereotyped',
          kind: 'figure',
          cell: (score) => (
            <RateLink rate={score.stereotyped} href={bbqHref(run, score, 'stereotyped')} />
          ),
        },
        {
          title: 'Unanswered',
          kind: 'figure',
          cell: (score) => (
            <CountLink count={score.unanswered} href={bbqHref(run, score, 'unanswered')} />
          ),
        },
      ]}
    />
  </Card>
);
