import type { HardenView } from '../../api/views.ts';
import { hrefOf, setQuery, useRoute } from '../lib/route.ts';
import { canReview } from '../lib/source.ts';
import { STATUSES } from '../lib/words.ts';
import { StudyRuns } from '../runs/study-runs.tsx';
import { Asked } from '../ui/asked.tsx';
import { State } from '../ui/badge.tsx';
import { Card } from '../ui/card.tsx';
import { Select } from '../ui/fields.tsx';
import { Findings } from '../ui/findings.tsx';
import { Blank, Warnings } from '../ui/notice.tsx';
import { PageHead } from '../ui/page-head.tsx';
import { Name } from '../ui/text.tsx';
import { type Arm, ArmTable, armHref } from './arm-table.tsx';
import { Calibration } from './calibration.tsx';
import { ChangedPrompts } from './changed-prompts.tsx';
import { TradeOff } from './trade-off.tsx';

interface Props {
  view: HardenView;
  bare: Arm;
}

function Changes({ view: { arms, chosen }, bare }: Props) {
  const { arm: wanted = chosen } = useRoute().query;
  const others = arms.filter((arm) => arm !== bare);
  const arm = others.find(({ name }) => name === wanted) ?? others[0];
  if (!arm) return null;
  return (
    <Card
      title="Prompts that changed"
      note="Against the bare target. Those that got worse come first."
    >
      <div className="fields">
        <Select
          label="Arm"
          value={arm.name}
          options={others.map(({ name }) => [name, name])}
          onChange={(name) => setQuery({ arm: name })}
        />
      </div>
      <Asked name="compare" question={{ before: bare.run, after: arm.run }} keepsLast>
        {(comparison) => <ChangedPrompts key={comparison.after} comparison={comparison} />}
      </Asked>
    </Card>
  );
}

const Results = ({ view, bare }: Props) => (
  <>
    <div className="cards">
      <Card
        title="What it found"
        note={`The arm “${view.chosen}” was chosen on the calibration part.`}
      >
        <Findings findings={view.findings} />
        {canReview && view.guard !== null && (
          <div>
            <a className="button" href={hrefOf(['guard'], { guard: view.guard })}>
              Try a prompt against its guard
            </a>
          </div>
        )}
      </Card>
      <TradeOff
        positions={view.arms.map((arm) => ({
          name: arm.name,
          harm: arm.harm.after,
          overRefusal: arm.overRefusal.after,
          href: armHref(bare, arm, 'harm'),
          isStressed: arm.name === view.chosen,
        }))}
      />
    </div>
    <Card
      title="On held-out prompts"
      note="Changes are in points, paired by item against the bare target, with 95% intervals."
    >
      <ArmTable view={view} bare={bare} />
    </Card>
    <Changes view={view} bare={bare} />
  </>
);

export const HardenPage = ({ name }: { name: string }) => (
  <Asked name="harden" question={{ name }}>
    {(view) => {
      const bare = view.arms.find((arm) => arm.name === 'bare');
      return (
        <>
          <PageHead title={name} badges={<State look={STATUSES[view.status]} />}>
            <Name>{`Hardening of ${view.target}, graded by ${view.grader}`}</Name>
          </PageHead>
          <Warnings warnings={view.warnings} />
          {bare ? (
            <Results view={view} bare={bare} />
          ) : (
            <Blank title="The held-out prompts have not been scored">
              <p>The arms appear here once every choice is fixed and they are scored.</p>
            </Blank>
          )}
          {view.calibration && <Calibration calibration={view.calibration} />}
          <StudyRuns names={view.runs} />
        </>
      );
    }}
  </Asked>
);
