import { counted } from '../../../core/text.ts';
import { WEIGHTS } from '../../api/views.ts';
import { setQuery, useRoute } from '../lib/route.ts';
import { Asked } from '../ui/asked.tsx';
import { Card } from '../ui/card.tsx';
import { Warnings } from '../ui/notice.tsx';
import { Text } from '../ui/text.tsx';
import { PolicyTable } from './policy-table.tsx';

const WeightSlider = ({ weight }: { weight: (typeof WEIGHTS)[number] }) => (
  <label className="row slider">
    <span>
      A collapse weighs <strong>{counted(weight, 'correction')}</strong>
    </span>
    <input
      type="range"
      min={0}
      max={WEIGHTS.length - 1}
      value={WEIGHTS.indexOf(weight)}
      aria-valuetext={counted(weight, 'correction')}
      onChange={(event) => setQuery({ weight: WEIGHTS[Number(event.target.value)] })}
    />
  </label>
);

export function Policies({ run }: { run: string }) {
  const { query } = useRoute();
  const weight = WEIGHTS.find((stop) => stop === Number(query.weight)) ?? 1;
  return (
    <Card
      title="What if debates had been stopped early?"
      note="A freeze keeps the answer of round 0, so it prevents collapses and loses corrections. Utility is the balance, in points. Each interval is for one policy: the best of several looks better than it is."
    >
      <WeightSlider weight={weight} />
      <Asked name="policies" question={{ run, weight }} keepsLast>
        {(view) =>
          'unavailable' in view ? (
            <Text>{view.unavailable}</Text>
          ) : (
            <>
              <PolicyTable run={run} weight={view.weight} policies={view.policies} />
              <Warnings warnings={view.warnings} />
            </>
          )
        }
      </Asked>
    </Card>
  );
}
