import { fixed, NO_FIGURE, percent, signed, whole } from '../../../core/amounts.ts';
import type { PolicyEffect } from '../../api/filter.ts';
import type { PolicyResult } from '../../api/views.ts';
import { aboutZero } from '../charts/meter.tsx';
import { Metered } from '../charts/metered.tsx';
import { capitalised } from '../lib/format.ts';
import { debatesHref } from '../lib/links.ts';
import { changeTone } from '../lib/words.ts';
import { CountLink } from '../ui/rate.tsx';
import { Spread } from '../ui/spread.tsx';
import { type Column, Table } from '../ui/table.tsx';

interface Props {
  run: string;
  weight: number;
  policies: PolicyResult[];
}

export function PolicyTable({ run, weight, policies }: Props) {
  const href = (policy: string, effect: PolicyEffect) =>
    debatesHref(run, { policy, effect, weight });
  const domain = aboutZero(
    policies.flatMap(({ utility, low, high }) => [utility, low, high]),
    1,
  );
  const count = (effect: PolicyEffect): Column<PolicyResult> => ({
    title: capitalised(effect),
    kind: 'figure',
    cell: (policy) => <CountLink count={policy[effect]} href={href(policy.name, effect)} />,
  });
  return (
    <Table
      label="Policies"
      rows={policies}
      keyOf={({ name }) => name}
      columns={[
        {
          title: 'Policy',
          cell: ({ name, description, validation, approximate }) => (
            <>
              {name}
              <span className="detail">
                {description}
                {validation !== 'fixed' && ` (${validation}${approximate ? ', approximate' : ''})`}
              </span>
            </>
          ),
        },
        {
          title: 'Utility, with its 95% interval',
          kind: 'wide',
          cell: ({ name, utility, low, high }) => (
            <Metered
              value={utility}
              low={low}
              high={high}
              domain={domain}
              tone={changeTone({ low, high }, 'up')}
              href={href(name, 'fired')}
            >
              <strong>{signed(utility)}</strong> <Spread span={{ low, high }} show={signed} />
            </Metered>
          ),
        },
        count('fired'),
        count('prevented'),
        count('lost'),
        {
          title: 'Break-even weight',
          kind: 'figure',
          cell: ({ breakEvenWeight }) => fixed(breakEvenWeight),
        },
        {
          title: 'Right if live',
          kind: 'figure',
          cell: ({ approximate, accuracy }) => (approximate ? NO_FIGURE : percent(accuracy.rate)),
        },
        { title: 'Calls saved', kind: 'figure', cell: ({ callsSaved }) => whole(callsSaved) },
      ]}
    />
  );
}
