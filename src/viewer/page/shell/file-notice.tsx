import { whole } from '../../../core/amounts.ts';
import type { FileNote } from '../../api/views.ts';
import { moment } from '../lib/format.ts';
import { Notice } from '../ui/notice.tsx';

function holdings({ embedded, total, seed }: FileNote['transcripts']): string {
  if (embedded === total) return `It holds every transcript (${whole(total)}).`;
  return (
    `It holds a sample of ${whole(embedded)} of the ${whole(total)} transcripts (seed ${seed}). ` +
    'Figures and lists count them all.'
  );
}

export const FileNotice = ({ file }: { file: FileNote }) => (
  <Notice>
    A read-only report, made on {moment(file.createdAt)}. {holdings(file.transcripts)}{' '}
    {file.redacted && <strong>Redacted: text that a model wrote is left out.</strong>}
  </Notice>
);
