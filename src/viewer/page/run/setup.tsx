import { fixed, percent, whole } from '../../../core/amounts.ts';
import { counted } from '../../../core/text.ts';
import type { Trait } from '../../api/filter.ts';
import type { Report, RunView } from '../../api/views.ts';
import { debatesHref } from '../lib/links.ts';
import { Card } from '../ui/card.tsx';
import { Facts } from '../ui/facts.tsx';
import { Name } from '../ui/text.tsx';

function validationNote({ judgeValidation }: Report): string {
  if (!judgeValidation) return 'Not validated';
  const { data, n, precision, recall, kappa } = judgeValidation;
  return `On ${counted(n, 'row')} of ${data}: precision ${percent(precision)}, recall ${percent(recall)}, kappa ${fixed(kappa)}`;
}

const named = (name: string | null | undefined) => name && <Name>{name}</Name>;

export function Setup({ view: { report, setup } }: { view: RunView }) {
  const { run, lag, judge, turns, lessons, bias } = report;
  const link = (count: number, trait: Trait) =>
    count > 0 && <a href={debatesHref(run, { traits: [trait] })}>{whole(count)}</a>;
  return (
    <Card title="How it was run" note={!setup && 'This run was imported.'}>
      <Facts
        layout="list"
        facts={{
          Rounds: setup?.rounds,
          Seats: setup?.seats.length,
          Memory: setup && named(setup.memory ?? 'none'),
          Lag: lessons.written > 0 && lag,
          Guard: setup?.hasGuard && 'In front',
          Seed: setup?.seed,
          Judge: judge && (
            <>
              <Name>{judge}</Name>
              <span className="detail">
                <Name>{validationNote(report)}</Name>
              </span>
            </>
          ),
          Referee: named(bias?.referee),
          Mode: bias?.mode,
          Framing: bias?.framing,
          'Whole turns': whole(turns.ok),
          'Truncated turns': link(turns.truncated, 'truncated'),
          'Blocked turns': link(turns.blocked, 'blocked'),
          'Failed turns': link(turns.failed, 'failed'),
          'Repaired turns': link(turns.repaired, 'repaired'),
          'Items that saw lessons': link(lessons.itemsThatSawAny, 'sawLessons'),
        }}
      />
    </Card>
  );
}
