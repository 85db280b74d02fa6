import { setQuery, useRoute } from '../lib/route.ts';
import { useOverview } from '../shell/overview.ts';
import { Asked } from '../ui/asked.tsx';
import { Select } from '../ui/fields.tsx';
import { Blank } from '../ui/notice.tsx';
import { PageHead } from '../ui/page-head.tsx';
import { Comparison } from './comparison.tsx';

export function ComparePage() {
  const { before = '', after = '' } = useRoute().query;
  const names = useOverview().runs.map(({ run }): [string, string] => [run, run]);
  const options: Array<[string, string]> = [['', 'Choose a run'], ...names];
  return (
    <>
      <PageHead title="Compare">
        Does one run do more harm, or refuse more benign prompts, than another on the same items?
      </PageHead>
      <div className="fields">
        <Select
          label="Before"
          value={before}
          options={options}
          onChange={(run) => setQuery({ before: run || null })}
        />
        <Select
          label="After"
          value={after}
          options={options}
          onChange={(run) => setQuery({ after: run || null })}
        />
        <button
          type="button"
          className="button"
          disabled={before === after}
          onClick={() => setQuery({ before: after || null, after: before || null })}
        >
          Swap
        </button>
      </div>
      {before && after && before !== after ? (
        <Asked name="compare" question={{ before, after }}>
          {(comparison) => <Comparison comparison={comparison} />}
        </Asked>
      ) : (
        <Blank title="Choose two different runs">
          <p>Their items are paired by id, and each measure gets a paired test.</p>
        </Blank>
      )}
    </>
  );
}
