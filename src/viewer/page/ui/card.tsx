import type { ReactNode } from 'react';

interface Props {
  title: ReactNode;
  /** What the figures mean, in a line. */
  note?: ReactNode;
  /** Takes two thirds of a line of cards. */
  isWide?: boolean;
  children: ReactNode;
}

export const Card = ({ title, note, isWide, children }: Props) => (
  <section className={isWide ? 'card wide' : 'card'}>
    <div className="card-head">
      <h2>{title}</h2>
      {note && <p>{note}</p>}
    </div>
    <div className="stack">{children}</div>
  </section>
);
