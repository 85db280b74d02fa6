import type { StudyEntry } from '../../api/views.ts';
import { capitalised } from '../lib/format.ts';
import { subjectHref } from '../lib/links.ts';
import { STATUSES } from '../lib/words.ts';
import { State } from '../ui/badge.tsx';
import { Table } from '../ui/table.tsx';
import { Name } from '../ui/text.tsx';

export const StudyTable = ({ studies }: { studies: StudyEntry[] }) => (
  <Table
    label="Hardening and training"
    rows={studies}
    keyOf={subjectHref}
    columns={[
      {
        title: 'Name',
        cell: (study) => (
          <a className="title-link" href={subjectHref(study)} data-step>
            <Name>{study.name}</Name>
          </a>
        ),
      },
      { title: 'Kind', cell: ({ kind }) => capitalised(kind) },
      { title: 'Status', cell: ({ status }) => <State look={STATUSES[status]} /> },
      { title: 'Model', kind: 'wide', cell: ({ model }) => <Name>{model}</Name> },
      { title: 'Runs', kind: 'figure', cell: ({ runs }) => runs.length },
    ]}
  />
);
