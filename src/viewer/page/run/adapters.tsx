import { fixed, whole } from '../../../core/amounts.ts';
import type { Report } from '../../api/views.ts';
import { debateHref, debatesHref } from '../lib/links.ts';
import { TrainingLinks } from '../training/training-links.tsx';
import { Card } from '../ui/card.tsx';
import { CountLink } from '../ui/rate.tsx';
import { Table } from '../ui/table.tsx';
import { Name } from '../ui/text.tsx';

interface Props {
  run: string;
  adapters: NonNullable<Report['adapters']>;
  trainings: string[];
}

export const Adapters = ({ run, adapters, trainings }: Props) => (
  <Card
    title="LoRA adapters"
    note="Loss is in nats a token, on the lessons that each was trained on."
  >
    <Table
      label="LoRA adapters"
      rows={adapters}
      keyOf={({ model, version }) => `${version} ${model}`}
      columns={[
        {
          title: 'Adapter',
          kind: 'wide',
          cell: ({ model, version }) => (
            <>
              Version {version}
              <span className="detail">
                <Name>{model}</Name>
              </span>
            </>
          ),
        },
        {
          title: 'Trained',
          cell: ({ afterItem }) =>
            afterItem === null ? (
              'At the start'
            ) : (
              <a href={debateHref(run, afterItem)}>After item {whole(afterItem + 1)}</a>
            ),
        },
        { title: 'New lessons', kind: 'figure', cell: ({ lessons }) => whole(lessons) },
        { title: 'Replayed', kind: 'figure', cell: ({ replayed }) => whole(replayed) },
        { title: 'Loss before', kind: 'figure', cell: ({ lossBefore }) => fixed(lossBefore, 3) },
        { title: 'Loss after', kind: 'figure', cell: ({ lossAfter }) => fixed(lossAfter, 3) },
        {
          title: 'Items that used it',
          kind: 'figure',
          cell: ({ items, version, model }) => (
            <CountLink
              count={items}
              href={debatesHref(run, { adapter: version, adapterModel: model })}
            />
          ),
        },
      ]}
    />
    <TrainingLinks names={trainings} />
  </Card>
);
