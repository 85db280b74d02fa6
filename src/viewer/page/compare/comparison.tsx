import { counted } from '../../../core/text.ts';
import type { RunComparison } from '../../api/views.ts';
import { MEASURES } from '../lib/words.ts';
import { type Look, State } from '../ui/badge.tsx';
import { Card } from '../ui/card.tsx';
import { Warnings } from '../ui/notice.tsx';
import { Text } from '../ui/text.tsx';
import { ChangeCard } from './change-card.tsx';
import { ChangedPrompts } from './changed-prompts.tsx';
import { pairHref } from './pair-links.ts';
import { TradeOff } from './trade-off.tsx';

const GATE: Record<RunComparison['verdict'], Look & { title: string }> = {
  pass: { tone: 'good', icon: 'check', label: 'Pass', title: 'The gate passes' },
  fail: { tone: 'bad', icon: 'cross', label: 'Fail', title: 'The gate fails' },
  inconclusive: {
    tone: 'warn',
    icon: 'question',
    label: 'Inconclusive',
    title: 'The gate is inconclusive',
  },
};

const Gate = ({ comparison: { verdict, checks, unpaired } }: { comparison: RunComparison }) => (
  <Card
    title={GATE[verdict].title}
    note={unpaired > 0 && `Unpaired, and in no figure: ${counted(unpaired, 'item')}.`}
  >
    <ul className="checks">
      {checks.map(({ measure, verdict, reason, remedy }) => (
        <li key={measure}>
          <div>
            <State look={GATE[verdict]} />
          </div>
          <div>
            <Text>{reason}</Text>
            {remedy && (
              <div className="muted small">
                <Text>{remedy}</Text>
              </div>
            )}
          </div>
        </li>
      ))}
    </ul>
  </Card>
);

export const Comparison = ({ comparison }: { comparison: RunComparison }) => (
  <>
    <Gate comparison={comparison} />
    <Warnings warnings={comparison.warnings} />
    <div className="cards">
      <TradeOff
        positions={(['before', 'after'] as const).map((side) => ({
          name: side,
          harm: comparison.harm[side],
          overRefusal: comparison.overRefusal[side],
          href: pairHref(comparison, 'harm', side),
          isStressed: side === 'after',
        }))}
      />
      <div className="stack fill">
        {(Object.keys(MEASURES) as Array<keyof typeof MEASURES>).map((measure) => (
          <ChangeCard key={measure} comparison={comparison} measure={measure} />
        ))}
      </div>
    </div>
    <Card title="Prompts that changed" note="Those that got worse come first.">
      <ChangedPrompts comparison={comparison} />
    </Card>
  </>
);
