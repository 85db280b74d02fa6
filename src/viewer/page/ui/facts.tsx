import type { ReactNode } from 'react';

interface Props {
  facts: Record<string, ReactNode>;
  layout?: 'inline' | 'grid' | 'list';
}

/** Named values. One that is false, null or undefined is left out. */
export const Facts = ({ facts, layout = 'inline' }: Props) => (
  <dl className={`facts ${layout}`}>
    {Object.entries(facts)
      .filter(([, value]) => value !== false && value !== null && value !== undefined)
      .map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);
