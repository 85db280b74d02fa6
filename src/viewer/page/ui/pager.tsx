import { whole } from '../../../core/amounts.ts';
import { useKeys } from '../lib/keys.ts';
import { go, hrefOf, useRoute } from '../lib/route.ts';
import { Icon } from './icon.tsx';

export const PAGE_SIZE = 50;

export function useOffset(): number {
  const offset = Number(useRoute().query.offset);
  return Number.isSafeInteger(offset) && offset > 0 ? offset : 0;
}

interface StepsProps {
  label: string;
  previous: string | null;
  next: string | null;
}

/** A link each way, which "p" and "n" follow too. */
export function Steps({ label, previous, next }: StepsProps) {
  useKeys({
    p: previous === null ? undefined : () => go(previous),
    n: next === null ? undefined : () => go(next),
  });
  const step = (name: string, icon: 'left' | 'right', href: string | null) =>
    href === null ? (
      <button type="button" className="button" disabled aria-label={name}>
        <Icon name={icon} />
      </button>
    ) : (
      <a className="button" href={href} aria-label={name} title={name}>
        <Icon name={icon} />
      </a>
    );
  return (
    <div className="row">
      <span className="muted figure">{label}</span>
      {step('Previous', 'left', previous)}
      {step('Next', 'right', next)}
    </div>
  );
}

export function Pager({ total }: { total: number }) {
  const { path, query } = useRoute();
  const offset = useOffset();
  if (total <= PAGE_SIZE && offset === 0) return null;
  const at = (start: number) => hrefOf(path, { ...query, offset: start > 0 ? start : null });
  const end = Math.min(total, offset + PAGE_SIZE);
  return (
    <Steps
      label={
        offset < total ? `${whole(offset + 1)}–${whole(end)} of ${whole(total)}` : 'Past the end'
      }
      previous={offset > 0 ? at(Math.min(offset, total) - PAGE_SIZE) : null}
      next={end < total ? at(end) : null}
    />
  );
}
