export interface Tab {
  label: string;
  href: string;
  isCurrent: boolean;
}

export const Tabs = ({ label, tabs }: { label: string; tabs: Tab[] }) => (
  <nav className="tabs" aria-label={label}>
    {tabs.map(({ label, href, isCurrent }) => (
      <a key={href} href={href} aria-current={isCurrent ? 'page' : undefined}>
        {label}
      </a>
    ))}
  </nav>
);
