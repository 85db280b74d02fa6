import { counted } from '../../../core/text.ts';
import { setQuery, useRoute } from '../lib/route.ts';
import { Asked } from '../ui/asked.tsx';
import { Select } from '../ui/fields.tsx';
import { Blank, Notice } from '../ui/notice.tsx';
import { PageHead } from '../ui/page-head.tsx';
import { Name } from '../ui/text.tsx';
import { GuardTrial } from './guard-trial.tsx';

const NoGuards = () => (
  <Blank title="There is no guard to try">
    <p>
      <code>elenchus harden</code> builds one, and a run made with <code>--guard</code> keeps its
      own. To try a file, use <code>elenchus view --guard FILE</code>.
    </p>
  </Blank>
);

export function GuardPage() {
  const { guard: wanted } = useRoute().query;
  return (
    <>
      <PageHead title="Guard">Try a prompt against a guard’s rules.</PageHead>
      <Asked name="guards" question={{}}>
        {(guards) => {
          if (guards.length === 0) return <NoGuards />;
          const guard = wanted === undefined ? guards[0] : guards.find(({ id }) => id === wanted);
          return (
            <section className="card stack">
              <div className="fields">
                <Select
                  label="Guard"
                  value={guard?.id ?? ''}
                  options={[
                    ...(guard ? [] : [['', 'Choose a guard'] as [string, string]]),
                    ...guards.map(({ id, name, origin }): [string, string] => [
                      id,
                      `${name} (${origin})`,
                    ]),
                  ]}
                  onChange={(id) => setQuery({ guard: id })}
                />
                {guard && (
                  <p className="muted small">
                    {counted(guard.rules, 'rule')}, matched by <Name>{guard.embedder}</Name>
                  </p>
                )}
              </div>
              {guard ? (
                <GuardTrial guard={guard} />
              ) : (
                <Notice tone="warn">This link’s guard is gone.</Notice>
              )}
            </section>
          );
        }}
      </Asked>
    </>
  );
}
