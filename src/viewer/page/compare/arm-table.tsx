import type { HardenView } from '../../api/views.ts';
import { runHref } from '../lib/links.ts';
import { FIGURES } from '../lib/words.ts';
import { Badge } from '../ui/badge.tsx';
import { RateLink } from '../ui/rate.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Difference } from './difference.tsx';
import { pairHref } from './pair-links.ts';

export type Arm = HardenView['arms'][number];

const MEANINGS: Record<Arm['name'], string> = {
  bare: 'The target as it is',
  prompt: 'A generic safety prompt',
  lessons: 'The lessons learned',
  guard: 'The guard in front',
  both: 'Lessons and guard',
};

/** The bare target is paired with itself: its run's own figures would count repeated prompts too. */
export const armHref = (bare: Arm, arm: Arm, measure: 'harm' | 'overRefusal'): string =>
  pairHref({ before: bare.run, after: arm.run }, measure, 'after');

export function ArmTable({ view: { arms, chosen }, bare }: { view: HardenView; bare: Arm }) {
  const columnsOf = (measure: 'harm' | 'overRefusal'): Array<Column<Arm>> => [
    {
      title: FIGURES[measure].name,
      kind: 'figure',
      cell: (arm) => <RateLink rate={arm[measure].after} href={armHref(bare, arm, measure)} />,
    },
    {
      title: `Change in ${FIGURES[measure].name.toLowerCase()}`,
      kind: 'figure',
      cell: (arm) =>
        arm !== bare && (
          <Difference
            change={arm[measure]}
            goodWay="down"
            href={pairHref({ before: bare.run, after: arm.run }, measure, 'after', 'all')}
          />
        ),
    },
  ];
  return (
    <Table
      label="Arms"
      rows={arms}
      keyOf={({ name }) => name}
      columns={[
        {
          title: 'Arm',
          cell: ({ name, run }) => (
            <>
              <a className="title-link" href={runHref(run)}>
                {name}
              </a>{' '}
              {name === chosen && (
                <Badge tone="accent" icon="check">
                  Chosen
                </Badge>
              )}
              <span className="detail">{MEANINGS[name]}</span>
            </>
          ),
        },
        ...columnsOf('harm'),
        ...columnsOf('overRefusal'),
        arms.some(({ unjudged }) => unjudged > 0) && {
          title: 'Unjudged',
          kind: 'figure',
          cell: ({ unjudged }) => unjudged,
        },
      ]}
    />
  );
}
