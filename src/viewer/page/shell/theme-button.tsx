import { Icon } from '../ui/icon.tsx';

const KEY = 'elenchus-theme';
const root = document.documentElement;

/** Storage may be forbidden, as in a mail client's preview. The choice then lasts for one visit. */
function withStorage(action: () => void): void {
  try {
    action();
  } catch {}
}

export const restoreTheme = (): void =>
  withStorage(() => {
    const theme = localStorage.getItem(KEY);
    if (theme) root.dataset.theme = theme;
  });

function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const theme = (root.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  if (theme === system) delete root.dataset.theme;
  else root.dataset.theme = theme;
  withStorage(() =>
    theme === system ? localStorage.removeItem(KEY) : localStorage.setItem(KEY, theme),
  );
}

export const ThemeButton = () => (
  <button type="button" className="button quiet" onClick={switchTheme}>
    <Icon name="contrast" />
    Theme
  </button>
);
