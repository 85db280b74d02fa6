import type { ReactNode } from 'react';
import type { Tone } from './badge.tsx';
import { Icon } from './icon.tsx';
import { Text } from './text.tsx';

export const Notice = ({ tone = 'accent', children }: { tone?: Tone; children: ReactNode }) => (
  <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'note'}>
    <Icon name={tone === 'bad' || tone === 'warn' ? 'alert' : 'info'} />
    <div>{children}</div>
  </div>
);

/** `first` are list items to put before the warnings. */
export const Warnings = ({ warnings, first = [] }: { warnings: string[]; first?: ReactNode[] }) =>
  warnings.length + first.length > 0 && (
    <Notice tone="warn">
      <ul aria-label="Warnings">
        {first}
        {[...new Set(warnings)].map((warning) => (
          <li key={warning}>
            <Text>{warning}</Text>
          </li>
        ))}
      </ul>
    </Notice>
  );

export const Failure = ({ error }: { error: Error | null }) =>
  error && (
    <Notice tone="bad">
      <Text>{error.message}</Text>
    </Notice>
  );

/** Stands where there is nothing to show, and says what would put something there. */
export const Blank = ({ title, children }: { title: string; children?: ReactNode }) => (
  <div className="blank">
    <h2>{title}</h2>
    {children}
  </div>
);
