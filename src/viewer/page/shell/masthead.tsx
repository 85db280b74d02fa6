import { hrefOf, useRoute } from '../lib/route.ts';
import { canReview } from '../lib/source.ts';
import { Tabs } from '../ui/tabs.tsx';
import { Shortcuts } from './shortcuts.tsx';
import { ThemeButton } from './theme-button.tsx';

const SERVED_SECTIONS = { compare: 'Compare', lessons: 'Lessons', guard: 'Guard' };

export function Masthead() {
  const [section = ''] = useRoute().path;
  const others = Object.entries(canReview ? SERVED_SECTIONS : {}).map(([path, label]) => ({
    label,
    href: hrefOf([path]),
    isCurrent: section === path,
  }));
  const runs = {
    label: 'Runs',
    href: hrefOf(['runs']),
    isCurrent: !others.some(({ isCurrent }) => isCurrent),
  };
  return (
    <header className="masthead">
      <div className="masthead-row">
        <button
          type="button"
          className="button skip"
          onClick={() => document.querySelector('main')?.focus()}
        >
          Skip to content
        </button>
        <a className="brand" href={hrefOf([])}>
          <svg viewBox="0 0 22 22" width="22" height="22" aria-hidden="true">
            <rect width="22" height="22" rx="6" fill="var(--ink)" />
            <path
              d="M6 6.5h10M6 11h6.5M6 15.5h10"
              stroke="var(--surface)"
              strokeWidth="2"
              strokeLinecap="round"
            />
          </svg>
          Elenchus
        </a>
        <Tabs label="Sections" tabs={[runs, ...others]} />
        <div className="masthead-tools row">
          <Shortcuts />
          <ThemeButton />
        </div>
      </div>
    </header>
  );
}
