import type { ReactNode } from 'react';
import { Icon, type IconName } from './icon.tsx';

export type Tone = 'neutral' | 'accent' | 'good' | 'bad' | 'warn';

/** How a state is shown. The icon and the word say it too, for those who cannot see the tone. */
export interface Look {
  tone: Tone;
  icon: IconName;
  label: string;
}

interface Props {
  tone?: Tone;
  icon?: IconName;
  children: ReactNode;
}

export const Badge = ({ tone = 'neutral', icon, children }: Props) => (
  <span className={`badge ${tone}`}>
    {icon && <Icon name={icon} />}
    {children}
  </span>
);

export const State = ({ look: { label, ...look } }: { look: Look }) => (
  <Badge {...look}>{label}</Badge>
);
