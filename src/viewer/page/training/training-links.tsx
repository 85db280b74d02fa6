import { subjectHref } from '../lib/links.ts';
import { Name } from '../ui/text.tsx';

export const TrainingLinks = ({ names }: { names: string[] }) =>
  names.length > 0 && (
    <p className="row small">
      <span className="muted">Each training in full:</span>
      {names.map((name) => (
        <a key={name} href={subjectHref({ kind: 'training', name })}>
          <Name>{name}</Name>
        </a>
      ))}
    </p>
  );
