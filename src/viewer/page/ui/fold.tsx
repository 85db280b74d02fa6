import { type ReactNode, useState } from 'react';

/** What it holds is not in the page until it is opened. */
export function Fold({ title, children }: { title: ReactNode; children: ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="small">{title}</summary>
      {isOpen && children}
    </details>
  );
}
