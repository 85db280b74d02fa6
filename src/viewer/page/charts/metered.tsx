import type { ComponentProps, ReactNode } from 'react';
import { Meter } from './meter.tsx';

interface Props extends ComponentProps<typeof Meter> {
  href?: string | undefined;
  title?: string;
  children: ReactNode;
}

/** A bar with its figures beside it, as a table's cell. */
export function Metered({ href, title, children, ...meter }: Props) {
  const Tag = href === undefined ? 'span' : 'a';
  return (
    <Tag className="metered" href={href} title={title}>
      <Meter {...meter} />
      <span className="figure">{children}</span>
    </Tag>
  );
}
