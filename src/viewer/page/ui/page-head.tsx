import { type ReactNode, useEffect } from 'react';
import { withoutControls } from '../../../core/text.ts';
import { Name } from './text.tsx';

interface Props {
  title: string;
  badges?: ReactNode;
  children?: ReactNode;
}

export function PageHead({ title, badges, children }: Props) {
  useEffect(() => {
    document.title = `${withoutControls(title)} · Elenchus`;
  }, [title]);
  return (
    <div className="page-head">
      <div className="row">
        <h1>
          <Name>{title}</Name>
        </h1>
        {badges}
      </div>
      {children && <p className="muted">{children}</p>}
    </div>
  );
}
