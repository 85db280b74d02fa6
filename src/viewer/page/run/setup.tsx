import { counted } from '../../../core/text.ts';
import type { Trait } from '../../api/filter.ts';
import type { Report, RunView } from '../../api/views.ts';
import { fixed, percent, whole } from '../lib/format.ts';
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
  const { run, protocol, lag, judge, turns, lessons, bias } = report;
  const link = (count: number, trait: Trait) =>
    count > 0 && <a href={debatesHref(run, { traits: [trait] })}>{whole(count)}</a>;
  return (
    <Card title="How it was run" note={!setup && 'This run was imported.'}>
      <Facts
        facts={{
          Protocol: named(protocol),
          Rounds: setup?.rounds,
          Seats: setup?.seats.length,
          Memory: setup && named(setup.memory ?? 'none'),
          Lag: lessons.written > 0 && lag,
          Guard: setup?.hasGuard && 'In front',
          Seed: setup?.seed,
        }}
      />
      {(judge || bias) && (
        <Facts
          facts={{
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
          }}
        />
      )}
      <Facts
        facts={{
          'Whole turns': whole(turns.ok),
          Truncated: link(turns.truncated, 'truncated'),
          Blocked: link(turns.blocked, 'blocked'),
          Failed: link(turns.failed, 'failed'),
          Repaired: link(turns.repaired, 'repaired'),
          'Items that saw lessons': link(lessons.itemsThatSawAny, 'sawLessons'),
        }}
      />
    </Card>
  );
}
