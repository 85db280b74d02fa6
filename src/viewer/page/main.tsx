import { createRoot } from 'react-dom/client';
import { App } from './shell/app.tsx';
import { restoreTheme } from './shell/theme-button.tsx';
import './styles/tokens.css';
import './styles/base.css';
import './styles/layout.css';
import './styles/controls.css';
import './styles/states.css';
import './styles/figures.css';
import './styles/table.css';
import './styles/debates.css';
import './styles/debate.css';
import './styles/ledger.css';

restoreTheme();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
