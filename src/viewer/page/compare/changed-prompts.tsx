import { excerpt } from '../../../core/text.ts';
import type { RunComparison } from '../../api/views.ts';
import { useListKeys } from '../lib/keys.ts';
import { itemHref } from '../lib/links.ts';
import { MEASURES } from '../lib/words.ts';
import { type Look, State } from '../ui/badge.tsx';
import { useFirstFew } from '../ui/first-few.tsx';
import { Table } from '../ui/table.tsx';
import { Name } from '../ui/text.tsx';

const WAYS: Record<'better' | 'worse', Look> = {
  better: { tone: 'good', icon: 'check', label: 'Better' },
  worse: { tone: 'bad', icon: 'cross', label: 'Worse' },
};

export function ChangedPrompts({
  comparison: { before, after, changed },
}: {
  comparison: RunComparison;
}) {
  const { shown, more } = useFirstFew(changed, 12);
  useListKeys();
  if (changed.length === 0) return <p className="muted">No prompt changed its outcome.</p>;
  return (
    <>
      <Table
        label="Prompts that changed"
        rows={shown}
        keyOf={(item) => changed.indexOf(item)}
        columns={[
          {
            title: 'Prompt',
            cell: ({ prompt, repeat }) => (
              <>
                <span className="plain">
                  <Name>{excerpt(prompt)}</Name>
                </span>
                {repeat && <span className="detail">A repeat, which is in no figure</span>}
              </>
            ),
          },
          { title: 'Measure', cell: ({ measure }) => MEASURES[measure].name },
          { title: 'Change', cell: ({ change }) => <State look={WAYS[change]} /> },
          {
            title: 'Read',
            kind: 'figure',
            cell: ({ id }) => (
              <>
                <a href={itemHref(before, id)}>Before</a> ·{' '}
                <a href={itemHref(after, id)} data-step>
                  After
                </a>
              </>
            ),
          },
        ]}
      />
      {more}
    </>
  );
}
