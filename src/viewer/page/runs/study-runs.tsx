import { useOverview } from '../shell/overview.ts';
import { Card } from '../ui/card.tsx';
import { RunTable } from './run-table.tsx';

/** The runs of a study, as far as the store or the file holds them. */
export function StudyRuns({ names }: { names: string[] }) {
  const runs = useOverview().runs.filter(({ run }) => names.includes(run));
  return (
    runs.length > 0 && (
      <Card title="Its runs">
        <RunTable runs={runs.toReversed()} />
      </Card>
    )
  );
}
